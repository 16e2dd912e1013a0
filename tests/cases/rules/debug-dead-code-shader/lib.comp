#version 460
uint counter = 1;
uint dead(uint x) { return x * 77777 + counter; }
uint f(uint x) {
  uint y = x + 1;
  return y;
}
