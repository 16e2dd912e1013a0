#version 460
out Varyings { layout(location = 0) vec4 color; layout(location = 2) vec4 normal; };
void f() {}
void main() { color = normal = vec4(0); f(); }
