#version 460
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Counter { uint count; };
void f() { atomicAdd(count, 1, gl_ScopeWorkgroup, 0, 0); }
