#version 460
void f() { gl_SampleMask[0] = int(gl_ClipDistance[2]) + gl_SampleMaskIn[0]; }
