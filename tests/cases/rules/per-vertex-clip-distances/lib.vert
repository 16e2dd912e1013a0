#version 460
void f() { gl_ClipDistance[0] = 1; gl_ClipDistance[2] = 2; }
