#version 460
layout(triangles) in;
float f() { return gl_in[2].gl_PointSize; }
