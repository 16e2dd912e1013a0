#version 460
layout(location = 1) in ivec4 bones;
vec4 f() { return vec4(bones); }
