uint f(global uint *p);
kernel void run(global uint *data) { data[0] = f(data); }
