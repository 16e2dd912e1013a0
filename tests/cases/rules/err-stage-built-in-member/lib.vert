#version 460
void f() { gl_Position = vec4(1); }
