#version 460
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Pixels { float pixels[]; };

// GLSL cannot declare a function without a body. `--import` replaces these placeholders.
float albedo(uint x) { return 0.0; }
float lambert(vec3 normal) { return 0.0; }

void main() {
    uint x = gl_GlobalInvocationID.x;
    pixels[x] = albedo(x) * lambert(vec3(0.0, 0.5, 0.866));
}
