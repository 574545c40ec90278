// RUN: %check-rule %s kernel-bounds
__global__ void smooth(const float *in, float *out) {
  int i = threadIdx.y * 16 + threadIdx.x;
  float north = in[i - 16];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads read 'in[i - 16]' before the start
  float west = in[i - 1];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads read 'in[i - 1]' before the start
  out[i] = north + west;
}
void run(float *out) {
  float *in;
  cudaMalloc(&in, 256 * sizeof(float));
  smooth<<<1, dim3(16, 16)>>>(in, out);
}
