extern constant float table[3];
kernel void run(global float *data) { data[0] = table[1]; }
