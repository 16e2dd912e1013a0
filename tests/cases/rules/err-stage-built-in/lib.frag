#version 460
uint f(uint x) { return uint(gl_FragCoord.x); }
