#version 460
layout(location = 0) flat out vec4 color;
void f() { color = vec4(1); }
