[[vk::binding(1)]] Texture2D<uint> picture;
export uint f(uint x) { return picture[uint2(x, 0)]; }
