uint f(uint x) { return x + 1; }
