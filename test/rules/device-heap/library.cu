// RUN: %check-rule %s device-heap
// Without main, nothing is known of the kernels that ran before.
__global__ void fill(char **out) { *out = new char[20 << 20]; }
// CHECK-MESSAGES: :[[@LINE-1]]:43: warning: device code needs 20 MiB
// CHECK-MESSAGES: no fix: no call of 'start' from main is in sight
void start(char **out) { fill<<<1, 1>>>(out); }

__global__ void neverLaunched(char **out, int bytes) { *out = new char[bytes]; }
