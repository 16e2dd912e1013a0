uint dead(uint x) { return x * 77777; }
uint f(uint x) { return x + 1; }
