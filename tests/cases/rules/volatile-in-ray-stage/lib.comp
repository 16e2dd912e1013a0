#version 460
#extension GL_KHR_shader_subgroup_ballot : require
layout(binding = 0) buffer Lanes { uint lane; };
void f() { lane = gl_SubgroupInvocationID + gl_SubgroupLtMask.x; }
