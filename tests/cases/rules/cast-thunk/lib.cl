void set(global float *p) { *p = 1; }
