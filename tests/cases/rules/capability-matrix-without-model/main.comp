#version 460
layout(binding = 0) buffer Counter { uint count; };
uint f() { return 0; }
void main() { atomicAdd(count, f()); }
