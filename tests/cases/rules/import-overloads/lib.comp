#version 460
struct A { uint x; }; struct B { uint x; };
uint f(B b) { return b.x + 20; }
uint f(A a) { return a.x + 10; }
uint f(uint x) { return x + 90; }
uint f(int x) { x += 30; return x; }
uint f(const in uvec2 v) { return v.x + v.y; }
uint f(inout uint x, out uint y) { y = 50; x += 40; return 4; }
