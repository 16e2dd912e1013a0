#version 460
#extension GL_EXT_ray_tracing : require
void f() {}
void main() { f(); }
