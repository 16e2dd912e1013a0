#version 460
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
shared uint word;
void main() { word = 4; data[0] = f(word); }
