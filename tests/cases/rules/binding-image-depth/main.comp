#version 460
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
layout(binding = 1) uniform utexture2D picture;
void main() { data[0] = f(texelFetch(picture, ivec2(0), 0).x); }
