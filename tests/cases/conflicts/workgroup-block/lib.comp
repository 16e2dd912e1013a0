#version 460
shared uint total;
void count() { total = 0; }
