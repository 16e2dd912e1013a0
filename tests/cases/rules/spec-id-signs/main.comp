#version 460
layout(constant_id = 3) const uint a = 4;
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
void main() { data[0] = uint(a); data[1] = f(0); }
