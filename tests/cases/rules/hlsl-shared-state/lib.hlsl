struct Push { uint a; uint b; };
[[vk::push_constant]] Push push;
[[vk::binding(0)]] RWStructuredBuffer<uint> data;
[[vk::constant_id(1)]] const uint scale = 2;
struct Pair { uint a[2]; bool flag; };
export uint f(Pair pair, inout uint sum) { sum += pair.a[1]; return pair.flag ? push.b * scale + data[1] : 0; }
