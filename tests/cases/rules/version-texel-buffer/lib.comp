#version 460
layout(binding = 1) uniform usamplerBuffer texels;
uint fetch(usamplerBuffer from, uint x) { return texelFetch(from, int(x)).x; }
uint f(uint x) { return fetch(texels, x) + textureSize(texels); }
