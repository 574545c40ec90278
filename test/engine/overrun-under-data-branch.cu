// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// A local array is always overrun in a function that is called under a test of data.
__device__ void fill(float *o) {
  float t[3];
  for (int m = 0; m < 6; m++) t[m] = o[m];  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [kernel-bounds]
  o[0] = t[1];
}
__global__ void k(float *o, const int *type, const bool *flag) { int t = type[threadIdx.x]; if (flag[t]) fill(o); else o[0] = 0; }
void go(float *o, int *t, bool *f) { k<<<1, 32>>>(o, t, f); }
