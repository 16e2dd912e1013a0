#version 460
void f() {}
void main() { gl_SampleMask[0] = int(gl_ClipDistance[0]); f(); }
