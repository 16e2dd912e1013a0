module lib;
public struct Light { public float3 colour; public float range; public bool is_on; };
public struct Scene { public Light lights[2]; public float2x3 basis; };
struct Frame { float2 jitter; float exposure; };

[[vk::binding(1)]] ConstantBuffer<Frame> frame;
[[vk::binding(2)]] StructuredBuffer<float> weights;
[vk::constant_id(3)] const int STEPS = 4;

public float falloff(float distance) { return 1 / (1 + distance * distance); }
public float twice(float x) { return 2 * x; }
public int twice(int x) { return 2 * x + 100; }
public void split(float value, out float whole, out float part) { whole = floor(value); part = value - whole; }
public void accumulate(inout float2 sum, float x) { sum.y += x; }
public bool divide(float a, float b, inout float quotient) { if (b != 0) quotient = a / b; return b != 0; }
public Light dim(Light light, float by) { light.colour *= by; return light; }
public void reset(out Scene scene) {
    scene.lights[0] = {float3(1, 2, 3), 4, true};
    scene.lights[1] = {float3(5, 6, 7), 8, false};
    scene.basis = float2x3(1, 2, 3, 4, 5, 6);
}
public float[2] swapped(float pair[2]) { return {pair[1], pair[0]}; }
public float exposed(uint index) { return weights[index] * frame.exposure + STEPS; }
