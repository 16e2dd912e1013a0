#version 460
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
void main() { data[gl_GlobalInvocationID.x] = f(10); }
