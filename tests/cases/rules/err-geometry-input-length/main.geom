#version 460
layout(triangles) in;
layout(points, max_vertices = 1) out;
void f() {}
void main() { f(); EmitVertex(); }
