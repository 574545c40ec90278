// RUN: %check-rule %s kernel-bounds --unsafe-fixes
__global__ void inclusive(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    out[i] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a spare thread writes 'out[i]' {{.*}}with n = 5000, thread 5000 has no element [kernel-bounds]
  // CHECK-FIXES: if (i < n)
}
__global__ void ignoresCount(float *out, int n) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: a spare thread writes {{.*}} [kernel-bounds]
  // CHECK-MESSAGES: note: the kernel never tests this count
}
__global__ void padded(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void upToLast(float *out, int last) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= last)
    out[i] = 0;
}
__global__ void fromOne(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  if (i <= n)
    out[i - 1] = 0;
}
__global__ void wholeBlocks(float *out, int n) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void underInnerTests(float *out, const float *left, const float *right, int a, int b, int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= (a + b) * rows) {
    // CHECK-FIXES: if (i < (a + b) * rows) {
    int row = i / (a + b), column = i % (a + b);
    if (column < a)
      out[i] = left[row * a + column];
    // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: a spare thread writes 'out[i]' {{.*}} [kernel-bounds]
    else
      out[i] = right[row * b + column - a];
  }
}
__global__ void inInnerLoop(float *out, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    // CHECK-FIXES: if (i < n)
    for (int j = 0; j < width; ++j)
      out[i * width + j] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: a spare thread writes {{.*}} [kernel-bounds]
}
__global__ void testedAgain(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) {
    if (i != n)
      out[i] = 0;
  }
}
void runNested(float *out, float *left, float *right, int a, int b, int n) {
  underInnerTests<<<((a + b) * n + 255) / 256, 256>>>(out, left, right, a, b, n);
  inInnerLoop<<<(n + 255) / 256, 256>>>(out, n, a);
  testedAgain<<<(n + 255) / 256, 256>>>(out, n);
}
void run(float *out, int n) {
  inclusive<<<(n + 255) / 256, 256>>>(out, n);
  ignoresCount<<<(n - 1) / 64 + 1, 64>>>(out, n);
  padded<<<(n + 255) / 256, 256>>>(out);
  upToLast<<<n / 256 + 1, 256>>>(out, n);
  upToLast<<<(n + 255) / 256, 256>>>(out, n - 1);
  fromOne<<<(n + 255) / 256, 256>>>(out, n);
  if (n % 256 == 0)
    wholeBlocks<<<(n + 255) / 256, 256>>>(out, n);
}
