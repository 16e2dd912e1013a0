#version 460
layout(points) in;
void f() { gl_Position = gl_in[0].gl_Position; }
