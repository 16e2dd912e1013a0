#version 460
layout(binding = 0, r32ui) uniform uimage2D texels;
void f() {}
void main() { imageStore(texels, ivec2(0), uvec4(1)); f(); }
