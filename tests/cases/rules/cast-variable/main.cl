extern constant uint table[1];
struct Secret; extern constant struct Secret secret;
uint reveal(constant struct Secret *);
kernel void run(global uint *data) { data[0] = table[data[0]] + reveal(&secret); }
