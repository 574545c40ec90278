// RUN: %check-rule %s shared-race
__global__ void mirror(int *values) {
  __shared__ int tile[128];
  tile[threadIdx.x] = values[threadIdx.x];
  values[threadIdx.x] = tile[127 - threadIdx.x];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: {{.*}}thread{{.*}}[shared-race]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: __syncthreads();
  // CHECK-FIXES-NEXT: values[threadIdx.x] = tile[127 - threadIdx.x];
}

__global__ void tree(int *values) {
  __shared__ int tile[128], found;
  tile[threadIdx.x] = values[threadIdx.x];
  found = 1;
  __syncthreads();
  for (int half = 64; half > 0; half /= 2) {
    if (threadIdx.x < half)
      tile[threadIdx.x] += tile[threadIdx.x + half];
    __syncthreads();
  }
  atomicAdd(values, tile[0] + found);
}

void run(int *values) {
  mirror<<<1, 128>>>(values);
  tree<<<1, 128>>>(values);
}
