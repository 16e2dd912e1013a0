__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void inner(global uint *restrict data) { data[get_global_id(0)] += 10; }
