#version 460
layout(vertices = 3) out;
layout(location = 0) patch out Patch { vec4 centre; };
layout(location = 1) out vec4 normals[];
layout(location = 2) patch out float weights[2];
layout(location = 0) in vec4 given[];
void f() {
    centre = given[0];
    weights[1] = 1;
    normals[gl_InvocationID] = gl_in[1].gl_Position;
    gl_out[gl_InvocationID].gl_Position = vec4(gl_PrimitiveID);
}
