#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_8bit_storage : require
layout(buffer_reference) buffer Bytes { uint8_t first; };
layout(push_constant) uniform Push { Bytes bytes; };
void main() { bytes.first = uint8_t(1); }
