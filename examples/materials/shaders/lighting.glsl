#version 460
const vec3 TO_SUN = vec3(0.0, 1.0, 0.0);

float lambert(vec3 normal) { return max(dot(normal, TO_SUN), 0.0); }

// No shader here calls it, so no link keeps it.
float phong(vec3 normal, vec3 to_eye, float shininess) {
    return pow(max(dot(reflect(-TO_SUN, normal), to_eye), 0.0), shininess);
}
