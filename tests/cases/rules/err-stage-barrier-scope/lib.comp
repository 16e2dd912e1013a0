#version 460
void f() { barrier(); }
