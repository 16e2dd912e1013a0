#version 460
layout(location = 1) in vec4 tint;
layout(location = 2) in mat2 turn;
vec4 f() { return tint * turn[0].x; }
