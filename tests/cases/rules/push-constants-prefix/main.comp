#version 460
layout(push_constant) uniform Push { uint a; };
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
void main() { data[0] = f(a); }
