#version 460
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 4) in;
shared Tile { uint cells[4]; };
void count() {}
void main() { cells[gl_LocalInvocationIndex] = 1; count(); }
