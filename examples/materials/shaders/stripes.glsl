#version 460
float albedo(uint x) { return x % 2u == 0u ? 1.0 : 0.25; }
