#version 460
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { atomicAdd(data[0], 1); data[1] = gl_WorkGroupSize.x; }
