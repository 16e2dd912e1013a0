#version 460
#extension GL_GOOGLE_include_directive : require
#include <lighting.glsl>
layout(constant_id = 0) const bool TEXTURED = false;
layout(constant_id = 1) const int LAYERS = 1;
layout(constant_id = 2) const float AMBIENT = 0.125;

layout(set = 0, binding = 0) uniform sampler2D detail;
layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 place;
layout(location = 0) out vec4 colour;

void main() {
    vec3 albedo = vec3(0.5);
    if (TEXTURED) {
        for (int layer = 1; layer <= LAYERS; layer++) albedo *= texture(detail, place * layer).rgb;
    }
    colour = vec4(albedo * (AMBIENT + lambert(normalize(normal))), 1.0);
}
