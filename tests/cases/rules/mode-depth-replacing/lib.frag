#version 460
uint f(uint x) { gl_FragDepth = 0.5; return x; }
