#version 460
float albedo(uint x) { return 0.5; }
