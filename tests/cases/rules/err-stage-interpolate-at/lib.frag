#version 460
layout(location = 0) in vec4 color;
vec4 kept;
void f() { kept = interpolateAtCentroid(color); }
