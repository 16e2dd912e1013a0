#version 460
#extension GL_EXT_shared_memory_block : require
shared Pair { uint low, high; };
uint f(uint x) { return high + x; }
