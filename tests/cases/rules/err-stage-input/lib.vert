#version 460
layout(location = 0) in uint bone;
uint f(uint x) { return bone; }
