uint f(local uint *p) { return *p; }
