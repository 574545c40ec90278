// RUN: %check-rule %s kernel-bounds
__global__ void columnSums(float *sums, const float *table, int rows, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int row = 0; row < rows; ++row)
    sum += table[row * n + i];
  sums[i] = sum;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: a spare thread writes 'sums[i]'
}
__global__ void planes(float *out, int width, int height, int pitch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i / width * pitch + i % width] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: a spare thread writes
}
// The buffer may be padded, and the count is needed.
__global__ void mean(float *v, int n) {
  v[blockIdx.x * blockDim.x + threadIdx.x] /= n;
}
// Spare threads write over the first elements again.
__global__ void wrap(float *v, int width, int height) {
  v[(blockIdx.x * blockDim.x + threadIdx.x) % width] = 0;
}
void run(float *a, float *b, int rows, int n, int pitch) {
  columnSums<<<(n + 255) / 256, 256>>>(a, b, rows, n);
  planes<<<(rows * n + 255) / 256, 256>>>(a, n, rows, pitch);
  mean<<<(n + 255) / 256, 256>>>(a, n);
  wrap<<<(rows * n + 255) / 256, 256>>>(a, n, rows);
}
