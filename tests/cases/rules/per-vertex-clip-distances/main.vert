#version 460
void f() {}
void main() { gl_Position = vec4(1); f(); }
