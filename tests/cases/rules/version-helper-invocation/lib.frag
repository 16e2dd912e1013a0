#version 460
layout(location = 0) out vec4 color;
void f() { color = vec4(gl_HelperInvocation); }
