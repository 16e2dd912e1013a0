#version 460
out gl_PerVertex { float gl_PointSize; };
void f() {}
void main() { gl_PointSize = 2; f(); }
