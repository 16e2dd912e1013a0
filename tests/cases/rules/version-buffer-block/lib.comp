#version 460
layout(binding = 0) buffer Data { uint data[]; };
struct Pair { uint a; uint b[2]; };
layout(binding = 1) buffer Pairs { Pair pairs[]; } sets;
layout(binding = 2) uniform Factor { uint factor; };
uint f(uint x) {
  atomicAdd(data[1], data.length());
  Pair pair = sets.pairs[0];
  pair.b[1] *= factor;
  sets.pairs[1] = pair;
  return x + sets.pairs.length();
}
