// A test that does not keep spare threads from a write makes no fix safe.
// RUN: %check-rule %s launch-config
__global__ void work(float *v, float *log, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    if (v[i] < 0)
      return;
    v[i] = 1;
  }
  log[i] = 1;
}
int main() {
  const int n = 1000;
  float *v, *log;
  cudaMalloc(&v, n * sizeof(float));
  cudaMalloc(&log, n * sizeof(float));
  work<<<n / 256, 256>>>(v, log, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: the grid is rounded down
  // CHECK-MESSAGES: unsafe fix
}
