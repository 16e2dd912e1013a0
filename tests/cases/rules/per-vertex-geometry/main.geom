#version 460
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in vec4 tint[];
vec4 f() { return vec4(0); }
void main() { gl_Position = gl_in[2].gl_Position + tint[0] + f(); EmitVertex(); }
