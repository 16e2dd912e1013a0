#version 460
#extension GL_EXT_debug_printf : require
uint f(uint x) { debugPrintfEXT("x=%u", x); return x + 1; }
