#version 460
layout(binding = 0) buffer Data { uint data[]; };
struct Pair { uint a; uint b[2]; };
Pair f(Pair p) { return p; }
void main() { Pair p = f(Pair(1, uint[](2, data[0]))); data[0] = p.a * 10 + p.b[0]; }
