#version 460
layout(binding = 0) buffer Weights { float weight; };
uint f(uint x) { return floatBitsToUint(weight) + x; }
