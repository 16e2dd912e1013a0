#version 460
layout(vertices = 3) out;
void f() {}
void main() { f(); }
