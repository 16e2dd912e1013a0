#version 460
layout(binding = 1) buffer Counters { uint counts[]; } sets[4];
uint f(uint x) { return atomicAdd(sets[x].counts[0], sets[1].counts.length()); }
