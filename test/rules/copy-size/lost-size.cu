// RUN: %check-rule %s copy-size
int rows, bytes;
float *grid, *copy;
void create() {
  cudaMalloc(&grid, rows * sizeof(float));
  bytes = rows * sizeof(float);
  cudaMalloc(&copy, bytes);
}
void upload(const float *values) {
  cudaMemcpy(grid, values, rows, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:28: warning: 'rows' counts elements of type 'float'
  // CHECK-MESSAGES: unsafe fix:
  cudaMemcpy(copy, values, bytes, cudaMemcpyHostToDevice);
}
