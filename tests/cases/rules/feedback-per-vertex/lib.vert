#version 460
void f() { gl_PointSize = 2; }
