#version 460
uint f(uint x) { return 0; }
uint g(uint x) { return x == 0 ? 0 : f(x - 1); }
