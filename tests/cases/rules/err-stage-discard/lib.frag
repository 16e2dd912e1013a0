#version 460
void clip(uint x) { if (x == 0) discard; }
uint f(uint x) { clip(x); return x; }
