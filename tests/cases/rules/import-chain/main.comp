#version 460
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
void main() { data[0] = f(data[0]); }
