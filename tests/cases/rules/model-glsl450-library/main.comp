#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Data { uint data[]; };
uint f(uint x) { return 0; }
void main() { data[0] = f(data[0]); }
