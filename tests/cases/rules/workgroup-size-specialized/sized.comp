#version 460
layout(local_size_x_id = 7) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { atomicAdd(data[0], 1); data[1] = gl_WorkGroupSize.x; }
