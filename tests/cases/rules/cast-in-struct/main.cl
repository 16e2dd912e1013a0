struct Cell; struct Handle { global struct Cell *cell; uint add; };
struct Handle open(global uint *data); uint read(struct Handle handle);
kernel void run(global uint *data) { data[0] = read(open(data)); }
