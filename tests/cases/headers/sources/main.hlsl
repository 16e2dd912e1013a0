#define SPVLD_RESOURCES
#include "lib.hlsli"
[[vk::binding(0)]] RWStructuredBuffer<float> v;

// DXC compiles this only if its optimiser works, which a mark must not prevent.
struct Cursor { RWStructuredBuffer<float> values; uint at; };
float read(Cursor cursor) { return cursor.values[cursor.at]; }

[numthreads(1, 1, 1)]
void main() {
    Cursor first = {v, 0};
    v[0] = falloff(read(first));
    v[1] = twice(v[1]);
    split(v[2], v[2], v[3]);
    float2 sum = float2(10, 20);
    accumulate(sum, v[4]);
    v[4] = sum.x + sum.y;
    divide(1, 0, v[5]);
    v[7] = divide(6, 3, v[6]) ? 1 : -1;
    Scene scene;
    reset(scene);
    v[8] = dim(scene.lights[1], 0.5).colour.y + scene.lights[1].colour.y;
    v[9] = scene.lights[0].is_on ? scene.basis[1][2] : 0;
    float pair[2] = {v[10], v[11]};
    v[10] = swapped(pair)[0];
    v[11] = exposed(1) + frame.jitter.y * weights[0] + STEPS;
}
