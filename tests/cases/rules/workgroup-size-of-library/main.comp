#version 460
layout(local_size_x_id = 7) in;
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
void main() { atomicAdd(data[0], f(1)); }
