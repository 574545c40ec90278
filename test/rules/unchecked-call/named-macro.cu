// RUN: %check-rule %s unchecked-call --check-macro=GPU --check-header=gpu.h
//--- gpu.h
#include <cstdlib>
#define GPU(call) { if ((call) != cudaSuccess) exit(2); }
//--- main.cu
// CHECK-FIXES: #include "gpu.h"
void fill(float *d) { cudaMemset(d, 0, 4); }
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}'cudaMemset'
// CHECK-FIXES: { GPU(cudaMemset(d, 0, 4)); }
