#version 460
#extension GL_GOOGLE_include_directive : require
#define SPVLD_RESOURCES
#include "lib.glsl"
layout(set = 0, binding = 0) buffer Values { float v[]; };

void main() {
    v[0] = falloff(v[0]);
    v[1] = twice(v[1]);
    split(v[2], v[2], v[3]);
    vec2 sum = vec2(10, 20);
    accumulate(sum, v[4]);
    v[4] = sum.x + sum.y;
    divide(1.0, 0.0, v[5]);
    v[7] = divide(6.0, 3.0, v[6]) ? 1.0 : -1.0;
    Scene scene;
    reset(scene);
    v[8] = dim(scene.lights[1], 0.5).colour.y + scene.lights[1].colour.y;
    v[9] = scene.lights[0].is_on ? scene.basis[1][2] : 0.0;
    v[10] = swapped(float[](v[10], v[11]))[0];
    v[11] = exposed(1u) + frame.jitter.y * weights[0] + float(STEPS);
}
