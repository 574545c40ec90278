// RUN: %check-rule %s alloc-size
//--- main.cu
void clearAll(float *d, int n);
int main(int argc, char **) {
  int n = 1000 * argc;
  float *d;
  cudaMalloc(&d, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'n' counts elements{{.*}} [alloc-size]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMalloc(&d, n * sizeof(float));
  clearAll(d, n);
}
//--- kernel.cu
__global__ void clear(float *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v[i] = 0;
}
void clearAll(float *d, int n) { clear<<<64, 256>>>(d, n); }
