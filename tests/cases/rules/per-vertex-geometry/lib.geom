#version 460
layout(location = 0) in vec4 tint[];
layout(location = 1) in vec4 other[];
vec4 f() { return gl_in[1].gl_Position + tint[1] + other[0]; }
