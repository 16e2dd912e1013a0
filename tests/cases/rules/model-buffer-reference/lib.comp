#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference) buffer Link;
layout(buffer_reference) buffer Link { Link next; uint value; };
uint f(uint x) { Link link = Link(uvec2(x, 0)); return uvec2(link).x + 9; }
