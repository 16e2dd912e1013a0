#version 460
#extension GL_KHR_shader_subgroup_basic : require
uint f(uint x) { return 0; }
void main() { gl_Position = vec4(f(gl_SubgroupInvocationID)); }
