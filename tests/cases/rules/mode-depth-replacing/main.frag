#version 460
layout(location = 0) out uint color;
uint f(uint x) { return 0; }
void main() { color = f(1); }
