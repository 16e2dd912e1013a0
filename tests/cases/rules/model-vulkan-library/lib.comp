#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return atomicAdd(data[1], x); }
