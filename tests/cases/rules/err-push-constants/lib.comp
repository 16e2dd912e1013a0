#version 460
layout(push_constant) uniform Push { float b; };
uint f(uint x) { return uint(b); }
