#version 460
#extension GL_KHR_shader_subgroup_basic : require
uint f(uint x) { return gl_SubgroupInvocationID; }
