#version 460
shared uint common_part[];
uint own_part[];
uint f(uint x) { common_part[4] = x; own_part[2] = 2; own_part[0] = 1; return common_part[4] * own_part[2]; }
