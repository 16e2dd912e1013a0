#version 460
#extension GL_GOOGLE_include_directive : require
#include <lighting.glsl>
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Pixels { float pixels[]; };

// Each material defines this.
SPVLD_HOOK(float, albedo, (uint x))

void main() {
    uint x = gl_GlobalInvocationID.x;
    pixels[x] = albedo(x) * lambert(vec3(0.0, 0.5, 0.866));
}
