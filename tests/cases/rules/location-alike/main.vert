#version 460
layout(location = 1) in vec4 tint;
vec4 f() { return vec4(0); }
void main() { gl_Position = tint + f(); }
