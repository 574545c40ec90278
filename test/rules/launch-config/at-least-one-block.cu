// RUN: %check-rule %s launch-config --unsafe-fixes
__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}
void roundsDown(float *out, int n) {
  int blocks = 1;
  if (n > 256)
    blocks = n / 256;
  // CHECK-FIXES: blocks = (n + 256 - 1) / 256;
  clear<<<blocks, 256>>>(out, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the grid is rounded down{{.*}} [launch-config]
}
void roundsUp(float *out, int n) {
  int blocks = n / 256;
  if (blocks * 256 < n)
    ++blocks;
  clear<<<blocks, 256>>>(out, n);
  clear<<<n > 256 ? (n + 255) / 256 : 1, 256>>>(out, n);
}
