#version 460
void clip() { discard; }
float slope() { return dFdxFine(gl_FragCoord.x); }
uint f(uint x) { return x + 1; }
