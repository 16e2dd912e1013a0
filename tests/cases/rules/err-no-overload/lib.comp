#version 460
uint f(float x) { return uint(x); }
uint f(uint x, uint y) { return x + y; }
