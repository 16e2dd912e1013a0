#version 460
layout(push_constant) uniform Push { uvec2 b; };
uint f(uint x) { return b.x; }
