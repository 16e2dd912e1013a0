#version 460
layout(location = 1, xfb_offset = 0) out vec4 first;
void f() {}
void main() { first = vec4(0); f(); }
