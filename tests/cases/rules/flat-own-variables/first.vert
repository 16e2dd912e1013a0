#version 460
#extension GL_KHR_shader_subgroup_basic : require
void main() { gl_Position = vec4(gl_SubgroupSize); }
