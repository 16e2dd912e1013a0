uint f(uint x);
kernel void run(global uint *data) { data[0] = f(data[0]); }
