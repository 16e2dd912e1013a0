#version 460
layout(location = 0, xfb_offset = 16) out vec4 second;
void f() { second = vec4(1); }
