#version 460
layout(binding = 0) buffer Data { uint data[]; };
struct A { uint x; }; struct B { uint x; };
uint f(uvec2 v) { return 0; }
uint f(A a) { return 0; }
uint f(B b) { return 0; }
uint f(const in int x) { return 0; }
uint f(inout uint x, out uint y) { return 0; }
void main() {
  uint x = 1, y;
  data[0] = f(uvec2(1, 2)); data[1] = f(A(1)); data[2] = f(B(1)); data[3] = f(1);
  data[4] = f(x, y); data[5] = x; data[6] = y;
}
