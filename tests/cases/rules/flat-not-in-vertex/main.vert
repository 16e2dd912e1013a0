#version 460
uint f(uint x) { return 0; }
void main() { gl_Position = vec4(f(1)); }
