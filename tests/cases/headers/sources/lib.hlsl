struct Light { float3 colour; float range; bool is_on; };
struct Scene { Light lights[2]; float2x3 basis; };
struct Frame { float2 jitter; float exposure; };
typedef float Pair[2];

[[vk::binding(1)]] ConstantBuffer<Frame> frame;
[[vk::binding(2)]] StructuredBuffer<float> weights;
[[vk::constant_id(3)]] const int STEPS = 4;

export float falloff(float distance) { return 1 / (1 + distance * distance); }
// DXC exports only the first of two overloads.
export float twice(float x) { return 2 * x; }
export void split(float value, out float whole, out float part) { whole = floor(value); part = value - whole; }
export void accumulate(inout float2 sum, float x) { sum.y += x; }
export bool divide(float a, float b, inout float quotient) { if (b != 0) quotient = a / b; return b != 0; }
export Light dim(Light light, float by) { Light less = light; less.colour *= by; return less; }
export void reset(out Scene scene) {
    Scene made = {1, 2, 3, 4, true, 5, 6, 7, 8, false, 1, 2, 3, 4, 5, 6};
    scene = made;
}
export Pair swapped(float pair[2]) { Pair other = {pair[1], pair[0]}; return other; }
export float exposed(uint index) { return weights[index] * frame.exposure + STEPS; }
