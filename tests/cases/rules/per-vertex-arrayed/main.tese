#version 460
layout(triangles) in;
in gl_PerVertex { vec4 gl_Position; } gl_in[];
float f() { return 0; }
void main() { gl_Position = gl_in[1].gl_Position * f(); }
