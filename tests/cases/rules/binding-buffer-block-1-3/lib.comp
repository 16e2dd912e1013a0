#version 460
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return data[1] + x; }
