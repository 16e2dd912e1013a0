#version 460
layout(binding = 1) buffer Other { uint addend; };
uint f(uint x) { return x + addend; }
