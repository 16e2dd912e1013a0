#version 460

// `const in` makes glslang pass the argument by value.
float ease(const in float t) { return t * t * (3.0 - 2.0 * t); }
