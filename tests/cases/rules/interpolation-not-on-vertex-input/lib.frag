#version 460
layout(location = 0) noperspective centroid in vec4 color;
vec4 kept;
void f() { kept = color; }
