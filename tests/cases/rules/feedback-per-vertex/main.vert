#version 460
out gl_PerVertex { layout(xfb_offset = 16) vec4 gl_Position; };
void f() {}
void main() { gl_Position = vec4(1); f(); }
