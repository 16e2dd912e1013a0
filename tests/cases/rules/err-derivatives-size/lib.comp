#version 460
#extension GL_NV_compute_shader_derivatives : require
layout(local_size_x = 4, derivative_group_linearNV) in;
uint f(uint x) { return uint(dFdx(float(x))); }
