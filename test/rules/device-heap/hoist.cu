// RUN: %check-rule %s device-heap --run --device-new=hoist
// RUN: not grep cudaDeviceSetLimit %t/hoist.cu
#include <cstdio>

__device__ int sumUpTo(int count, int seed) {
  int *terms = (int *)malloc(count * sizeof(int));
  // CHECK-MESSAGES: :[[@LINE-1]]:23: warning: {{.*}} [device-heap]
  // CHECK-FIXES: int sumUpTo(int count, int seed, void *terms_storage) {
  // CHECK-FIXES-NEXT: int *terms = (int *)terms_storage;
  for (int i = 0; i < count; ++i)
    terms[i] = seed;
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < count; ++i)
    sum += ((volatile int *)terms)[i];
  free(terms);
  // CHECK-FIXES-NOT: free(terms)
  return sum;
}
__global__ void pixels(int *wrong, int count);
// CHECK-FIXES: void pixels(int *wrong, int count, char *terms_slices, size_t terms_stride);
void scratchInLoop(int *wrong, int count) {
  dim3 grid(8, 8), block(16, 16);
  for (int pass = 0; pass < 3; ++pass)
    pixels<<<grid, block>>>(wrong, count);
  // CHECK-FIXES: const size_t terms_stride = (size_t(count) * sizeof(int) + 15) / 16 * 16;
  // CHECK-FIXES: cudaMalloc(&terms_slices, terms_stride * grid.x * grid.y * block.x * block.y)
  // CHECK-FIXES-NEXT: for (int pass
  // CHECK-FIXES-NEXT: pixels<<<grid, block>>>(wrong, count, terms_slices, terms_stride);
  // CHECK-FIXES-NEXT: cudaFree(terms_slices)
}
__global__ void pixels(int *wrong, int count) {
  // CHECK-FIXES: void *terms_storage = terms_slices + (((size_t(blockIdx.y) * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) * terms_stride;
  int seed = (blockIdx.y * 16 + threadIdx.y) * 128 + blockIdx.x * 16 + threadIdx.x;
  if (sumUpTo(count, seed) != count * seed)
    atomicAdd(wrong, 1);
}

struct Tally {
  int *wrong, cells[4096];
  __device__ Tally(int *wrong) : wrong(wrong) { atomicAdd(wrong, 1); }
  __device__ ~Tally() { atomicSub(wrong, 1); }
};
__global__ void tallies(int *wrong) {
  Tally *tally = new Tally(wrong);
  // CHECK-MESSAGES: :[[@LINE-1]]:18: warning: {{.*}} [device-heap]
  // CHECK-FIXES: Tally *tally = new (tally_storage) Tally(wrong);
  tally->cells[threadIdx.x] = 1;
  delete tally;
  // CHECK-FIXES: tally->~Tally();
}
void onStream(int *wrong, bool wanted) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  if (wanted)
    tallies<<<16, 128, 0, stream>>>(wrong);
  // CHECK-FIXES: if (wanted) {
  // CHECK-FIXES: cudaMallocAsync(&tally_slices, tally_stride * 16 * 128, stream)
  // CHECK-FIXES-NEXT: tallies<<<16, 128, 0, stream>>>(wrong, tally_slices, tally_stride);
  // CHECK-FIXES-NEXT: cudaFreeAsync(tally_slices, stream)
  // CHECK-FIXES-NEXT: }
}

__global__ void tiles(int *wrong) {
  __shared__ int *tile;
  if (threadIdx.x == 0)
    tile = new int[65536];
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: {{.*}} [device-heap]
  // CHECK-FIXES: void *tile_storage = tile_slices + size_t(blockIdx.x) * tile_stride;
  __syncthreads();
  tile[threadIdx.x] = blockIdx.x;
  __syncthreads();
  if (tile[blockDim.x - 1 - threadIdx.x] != blockIdx.x)
    atomicAdd(wrong, 1);
  __syncthreads();
  if (threadIdx.x == 0)
    delete[] tile;
  // CHECK-FIXES-NOT: delete[] tile
}

__device__ float *table;
__global__ void makeTable() { table = new float[5 << 20](); }
// CHECK-MESSAGES: :[[@LINE-1]]:39: warning: {{.*}} [device-heap]
// CHECK-FIXES: makeTable(void *table_storage) { table = new (table_storage) float[5 << 20](); }
__global__ void readTable(int *wrong) { *wrong += table[(5 << 20) - 1] != 0; }

int main(int argc, char **) {
  int *wrong;
  cudaMallocManaged(&wrong, sizeof(int));
  *wrong = 0;
  scratchInLoop(wrong, 501 * argc);
  onStream(wrong, argc > 0);
  tiles<<<128, 64>>>(wrong);
  makeTable<<<1, 1>>>();
  readTable<<<1, 1>>>(wrong);
  // CHECK-FIXES: It lives as long as the program.
  // CHECK-FIXES-NOT: cudaFree(table_storage)
  puts(cudaDeviceSynchronize() == cudaSuccess && !*wrong ? "ok" : "FAIL");
}
