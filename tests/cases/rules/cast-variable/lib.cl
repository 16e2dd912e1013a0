constant uint table[3] = {10, 20, 30};
struct Secret { uint a, b; }; constant struct Secret secret = {1, 2};
uint reveal(constant struct Secret *s) { return s->b; }
