#version 460
layout(binding = 0, rgba8ui) uniform uimage2D texels;
void f() { imageStore(texels, ivec2(1), imageLoad(texels, ivec2(0))); }
