#version 460
uint f(uint x) { return uint(dFdx(float(x))); }
