#version 460
uint f(float x) { return uint(x); }
