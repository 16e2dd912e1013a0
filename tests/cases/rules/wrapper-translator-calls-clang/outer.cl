kernel void inner(global uint *restrict data);
kernel void outer(global uint *data) { inner(data); data[get_global_id(0)] *= 2; }
