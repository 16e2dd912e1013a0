#version 460
layout(location = 2) out vec2 uv;
void f() { uv = vec2(1); }
