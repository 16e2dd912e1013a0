uint f(uint x) { return (uint)&x; }
