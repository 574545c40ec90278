// RUN: %check-rule %s memcpy-direction --unsafe-fixes
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void wrongKind() {
  int host[8], *d;
  cudaMalloc(&d, sizeof host);
  fill<<<1, 8>>>(d);
  cudaMemcpy(host, d, sizeof host, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the kind is cudaMemcpyHostToDevice{{.*}} [memcpy-direction]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
}
void wrongOrder() {
  int host[8] = {}, *d;
  cudaMalloc(&d, sizeof host);
  cudaMemcpy(host, d, sizeof host, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the kind is cudaMemcpyHostToDevice{{.*}} [memcpy-direction]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: cudaMemcpy(d, host, sizeof host, cudaMemcpyHostToDevice);
}
