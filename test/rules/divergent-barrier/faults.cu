// RUN: %check-rule %s divergent-barrier --unsafe-fixes
__global__ void loaders(const int *in, int *out) {
  __shared__ int table[32];
  if (threadIdx.x < 32) {
    table[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}[divergent-barrier]
    // CHECK-MESSAGES: fixed:
  }
  out[threadIdx.x] = table[threadIdx.x % 32];
  // CHECK-FIXES: {{^}}  }
  // CHECK-FIXES-NEXT: {{^}}  __syncthreads();
}

__global__ void uniform(int *out, int mode) {
  __shared__ int first;
  if (blockIdx.x < mode) {
    if (threadIdx.x == 0)
      first = mode;
    __syncthreads();
    out[threadIdx.x] = first;
  }
}

void run(const int *in, int *out, int mode) {
  loaders<<<1, 128>>>(in, out);
  uniform<<<4, 128>>>(out, mode);
}
