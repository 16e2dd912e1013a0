#version 450

layout(constant_id = 0) const uint BASE = 2;
layout(set = 0, binding = 0) buffer Terms { uint terms[]; };

uint multiples(uint n) { return BASE * n; }

uint powers(uint n) {
  uint power = 1;
  for (uint i = 0; i < n; i++) power *= BASE;
  return power;
}

// The build defines `term` as one of the two.
void main() { terms[gl_GlobalInvocationID.x] = term(gl_GlobalInvocationID.x); }
