#version 460
#extension GL_KHR_shader_subgroup_basic : require
layout(location = 0) out uint color;
void main() { color = gl_SubgroupSize; }
