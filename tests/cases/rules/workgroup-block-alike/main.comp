#version 460
#extension GL_EXT_shared_memory_block : require
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
shared Pair { uint low, high; };
void main() { high = 4; data[0] = f(1); }
