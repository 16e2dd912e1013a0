#version 460
uint f(const in uint x) { return x + 1; }
