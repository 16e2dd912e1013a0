#version 460
uint f(uint x) { return 7; }
