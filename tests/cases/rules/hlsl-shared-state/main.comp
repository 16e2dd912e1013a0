#version 460
layout(binding = 0) buffer Data { uint data[]; };
layout(push_constant) uniform Push { uint a; } push;
layout(constant_id = 1) const uint scale = 2;
struct Pair { uint a[2]; bool flag; };
uint f(Pair pair, inout uint sum) { return 0; }
void main() { uint sum = push.a * scale; data[0] = f(Pair(uint[](1, 20), true), sum); data[1] = sum; }
