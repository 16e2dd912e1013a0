kernel void add(global uint *data) { data[0] += 2; }
