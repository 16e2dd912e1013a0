#version 460
layout(location = 0) in vec4 normal;
vec4 kept;
void f() { kept = normal; }
