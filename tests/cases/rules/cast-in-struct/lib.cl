struct Cell { uint a, b; }; struct Handle { global struct Cell *cell; uint add; };
struct Handle open(global uint *data) { return (struct Handle){(global struct Cell *)data, 5}; }
uint read(struct Handle handle) { return handle.cell->b + handle.add; }
