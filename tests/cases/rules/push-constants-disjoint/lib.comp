#version 460
layout(push_constant) uniform Push { uvec2 b; uint c[2]; };
uint f(uint x) { return x * 100 + b.y * 10 + c[1]; }
