// RUN: %check-rule %s kernel-bounds
__global__ void stencil(const float *a, const float *b, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = a[i - 1];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads read 'a[i - 1]' before the start{{.*}} [kernel-bounds]
  // CHECK-MESSAGES: no fix:
  out[i] += b[i + 1];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads read 'b[i + 1]' past the end{{.*}} [kernel-bounds]
  // CHECK-MESSAGES: no fix:
}
void run(int n) {
  float *a, *b, *out;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  stencil<<<(n + 255) / 256, 256>>>(a, b, out, n);
}
