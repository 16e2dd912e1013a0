#version 460
layout(push_constant) uniform Push { uint a; };
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[0] = uint(a); }
