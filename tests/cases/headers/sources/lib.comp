#version 460
// lib.hlsl and lib.slang are the same library.
struct Light { vec3 colour; float range; bool is_on; };
struct Scene { Light lights[2]; mat2x3 basis; };

layout(set = 0, binding = 1) uniform Frame { vec2 jitter; float exposure; } frame;
layout(set = 0, binding = 2) readonly buffer Weights { float weights[]; };
layout(constant_id = 3) const int STEPS = 4;

float falloff(float distance) { return 1.0 / (1.0 + distance * distance); }
float twice(float x) { return 2.0 * x; }
int twice(int x) { return 2 * x + 100; }
void split(float value, out float whole, out float part) { whole = floor(value); part = value - whole; }
void accumulate(inout vec2 sum, float x) { sum.y += x; }
bool divide(float a, float b, inout float quotient) { if (b != 0.0) quotient = a / b; return b != 0.0; }
Light dim(Light light, float by) { Light less = light; less.colour *= by; return less; }
void reset(out Scene scene) {
    scene.lights = Light[](Light(vec3(1, 2, 3), 4.0, true), Light(vec3(5, 6, 7), 8.0, false));
    scene.basis = mat2x3(1, 2, 3, 4, 5, 6);
}
float[2] swapped(float pair[2]) { return float[](pair[1], pair[0]); }
float exposed(uint index) { return weights[index] * frame.exposure + float(STEPS); }
