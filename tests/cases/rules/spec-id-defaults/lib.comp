#version 460
layout(constant_id = 3) const uint b = 9;
uint f(uint x) { uint sized[b + 1]; return sized.length() - 1; }
