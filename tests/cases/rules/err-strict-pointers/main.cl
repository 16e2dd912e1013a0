void set(global uint *p);
kernel void run(global uint *data) { set(data); }
