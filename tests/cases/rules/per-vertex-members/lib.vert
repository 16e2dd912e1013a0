#version 460
out gl_PerVertex { vec4 gl_Position; };
void f() { gl_Position = vec4(1); }
