#version 460
layout(push_constant) uniform Push { uint a; uint b; };
uint f(uint x) { return x + a * b; }
