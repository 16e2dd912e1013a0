static uint inner(uint x) { return x + 1; }
kernel void other(global uint *data) { data[0] = inner(data[0]); }
