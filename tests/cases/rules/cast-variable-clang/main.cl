extern constant uint table[];
kernel void run(global uint *data) { data[0] = table[data[0]]; }
