#version 460
void f() { gl_Layer = 1; }
