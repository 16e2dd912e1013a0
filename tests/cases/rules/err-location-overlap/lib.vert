#version 460
layout(location = 0) in mat4 turn;
vec4 f() { return turn[0]; }
