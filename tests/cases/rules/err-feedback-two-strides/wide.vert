#version 460
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 32) out vec4 captured;
void main() { captured = vec4(1); }
