#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_realtime_clock : require
double wide(int64_t x, int8_t y) { return double(subgroupAdd(uint(x) + clockRealtime2x32EXT().x)); }
uint f(uint x) { return uint(uint16_t(x) + uint16_t(1)); }
