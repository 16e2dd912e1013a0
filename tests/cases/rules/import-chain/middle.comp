#version 460
uint g(uint x) { return 0; }
uint f(uint x) { return g(x) + 1; }
