#version 460
layout(location = 0) in double depth;
double kept;
void f() { kept = depth; }
