// RUN: %check-rule %s managed-sync
__global__ void count(int *total) { atomicAdd(total, 1); }
int afterTheLoop() {
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  for (int pass = 0; pass < 3; ++pass)
    count<<<1, 64>>>(total);
    // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the host reads managed memory{{.*}} [managed-sync]
    // CHECK-MESSAGES: fixed:
    // CHECK-FIXES: count<<<1, 64>>>(total);
  // CHECK-FIXES: {{^  [A-Z_(]*}}cudaDeviceSynchronize()
  return *total;
}
