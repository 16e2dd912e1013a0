uint absent(void);
uint dead(void) { return absent(); }
uint f(uint x) { return x; }
