// RUN: %check-rule %s index-overflow,kernel-bounds
__global__ void clear(char *pixels, int rows, int width) {
  int row = blockIdx.x;
  for (int column = threadIdx.x; column < width; column += blockDim.x)
    pixels[row * width + column] = 0;
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this index needs {{[0-9]+}}, which does not fit in 'int'
  // CHECK-MESSAGES: note: the buffer's size is set here
  // CHECK-FIXES: pixels[static_cast<size_t>(row) * width + column] = 0;
}

void large(int rows, int width) {
  char *pixels;
  cudaMalloc(&pixels, (size_t)rows * width);
  clear<<<rows, 256>>>(pixels, rows, width);
}

// A hash counts on its product to wrap.
__global__ void tally(int *table) { atomicAdd(&table[threadIdx.x * 2654435761u >> 22], 1); }
void hashed() {
  int *table;
  cudaMalloc(&table, 1024 * sizeof(int));
  tally<<<1, 512>>>(table);
}
