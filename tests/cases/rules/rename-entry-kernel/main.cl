kernel void add(global uint *data) { data[0] += 1; }
kernel void unused(global float *data) { data[0] = 0; }
