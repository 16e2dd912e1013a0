#version 460
uint g(uint x) { return x * 3; }
