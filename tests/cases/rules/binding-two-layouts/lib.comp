#version 460
layout(std140, binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return data[1]; }
