#version 460
void f() {}
void main() { f(); }
