#version 460
layout(local_size_x = 8) in;
uint f(uint x) { return x * 2; }
