// RUN: %check-rule %s kernel-bounds --unsafe-fixes
__global__ void inclusive(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) v[i] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads write 'v[i]' past the end{{.*}} [kernel-bounds]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: if (i < n) v[i] = 0;
}
__global__ void leavesLate(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  // CHECK-FIXES: if (i >= n) return;
  v[i] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads write{{.*}} [kernel-bounds]
  // CHECK-MESSAGES: fixed:
}
__global__ void unguarded(float *v, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  // CHECK-FIXES: if (x >= w || y >= h) return;
  v[y * w + x] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads write{{.*}} [kernel-bounds]
  // CHECK-MESSAGES: fixed:
}
__global__ void barrier(float *v, int n) {
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i;
  __syncthreads();
  v[i] = tile[0];
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads write{{.*}} [kernel-bounds]
  // CHECK-MESSAGES: fixed:
  // CHECK-FIXES: if (i < n) v[i] = tile[0];
}
__global__ void noCount(float *v) {
  // CHECK-FIXES: __global__ void noCount(float *v, size_t count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-FIXES: if (i >= count) return;
  v[i] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: some threads write{{.*}} [kernel-bounds]
  // CHECK-MESSAGES: fixed:
}
static int blocksFor(int n, int threads) { return n % threads ? n / threads + 1 : n / threads; }
void run(int n, int w, int h) {
  float *v, *image;
  cudaMalloc(&v, n * sizeof(float));
  cudaMalloc(&image, w * h * sizeof(float));
  inclusive<<<(n + 255) / 256, 256>>>(v, n);
  leavesLate<<<blocksFor(n, 256), 256>>>(v, n);
  unguarded<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(image, w, h);
  barrier<<<(n + 255) / 256, 256>>>(v, n);
  noCount<<<(n + 255) / 256, 256>>>(v);
  // CHECK-FIXES: noCount<<<(n + 255) / 256, 256>>>(v, n);
}
