// RUN: %check-rule %s kernel-bounds
__global__ void clear(float *v, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-FIXES: if (i >= n) return;
  v[i] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: some threads write 'v[i]' past the end
}
void run(unsigned n) {
  float *v;
  cudaMalloc(&v, n * sizeof(float));
  unsigned threads = min(64u, n);
  clear<<<n % threads != 0 ? n / threads + 1 : n / threads, threads>>>(v, n);
}
