#version 460
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsNV) in;
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
void main() { data[0] = f(data[0]); }
