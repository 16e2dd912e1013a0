#version 460
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_EXT_bfloat16 : require
#extension GL_NV_cooperative_matrix2 : require
uint f() { return gl_LocalInvocationIndex; }
void g() { coopmat<bfloat16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> tile; tile = tile; }
