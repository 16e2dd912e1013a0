#version 460
layout(location = 1, xfb_offset = 0) out vec4 first;
layout(location = 0, xfb_offset = 16) out vec4 second;
void f() {}
void main() { first = vec4(0); f(); }
