// RUN: %check-rule %s device-heap --run
// Each part starts with a reset, and so has a heap of its own.
#include <cstdio>
#include <cstdlib>

__device__ int failures;
__device__ void touch(void *block, size_t bytes) {
  if (block)
    static_cast<volatile char *>(block)[bytes - 1] = 1;
  else
    atomicAdd(&failures, 1);
}
__device__ void *kept[1 << 18];
int total;
void finish() {
  int failed = 0;
  total += cudaMemcpyFromSymbol(&failed, failures, sizeof failed) != cudaSuccess || failed;
}

struct Shape { int rows, columns; };
struct Matrix {
  double *cells;
  __device__ Matrix(Shape shape) : cells(new double[shape.rows * shape.columns]) {}
  // CHECK-MESSAGES: :[[@LINE-1]]:42: warning: the heap that device code needs grows with the input, but the default is 8 MiB, with argc = 1000 [device-heap]
  __device__ ~Matrix() { delete[] cells; }
};
__global__ void square(Shape shape) {
  Matrix matrix(shape);
  touch(matrix.cells, sizeof(double) * shape.rows * shape.columns);
}
void throughStructAndConstructor(int side) {
  cudaDeviceReset();
  Shape shape{side, abs(side) + 1};
  for (int pass = 0; pass < 3; ++pass)
    square<<<1, 1>>>(shape);
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(double) * side * shape.columns + (16 << 20))
  // CHECK-FIXES-NEXT: for (int pass
  finish();
}

__global__ void guarded(int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  touch(kept[i] = malloc(1024), 1024);
  // CHECK-MESSAGES: :[[@LINE-1]]:19: warning: the heap that device code needs grows
}
void oneBlockAnItem(int items) {
  cudaDeviceReset();
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, size_t(3) * items * 1024 + (16 << 20))
  guarded<<<(items + 127) / 128, 128>>>(items);
  finish();
}

__global__ void leaders() {
  if (threadIdx.x == 0)
    touch(kept[blockIdx.x] = new char[65536], 65536);
  // CHECK-MESSAGES: :[[@LINE-1]]:30: warning: device code needs 64 MiB of heap at once, but the default is 8 MiB
  // CHECK-MESSAGES-NEXT: note: this launch allocates 1024 blocks of 64 KiB
}
void oneBlockABlock() {
  cudaDeviceReset();
  const int blocks = 1024;
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(char) * blocks * 65536 + (16 << 20))
  leaders<<<blocks, 256>>>();
  finish();
}

__global__ void strided(int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    touch(kept[i] = new int, 4);
  // CHECK-MESSAGES: :[[@LINE-1]]:21: warning: device code keeps more small blocks at once than the default heap of 8 MiB holds
  // CHECK-MESSAGES-NEXT: note: this launch allocates 200000 blocks of 4 bytes
}
void tinyBlocks() {
  cudaDeviceReset();
  int nodes = 200000;
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, size_t(3) * nodes * (sizeof(int) + 32) + (16 << 20))
  strided<<<8, 128>>>(nodes);
  finish();
}

__global__ void append(int slot, size_t bytes) {
  touch(kept[slot] = malloc(bytes), bytes);
  // CHECK-MESSAGES: :[[@LINE-1]]:22: warning: device code needs 40 MiB
}
void repeatedLaunches() {
  cudaDeviceReset();
  const int frames = 40;
  const size_t frameBytes = 1 << 20;
  // CHECK-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, size_t(3) * frames * frameBytes + (16 << 20))
  for (int frame = 0; frame < frames; ++frame)
    append<<<1, 1>>>(frame, frameBytes);
  finish();
}

__global__ void pair(int count) {
  float *first = new float[count];
  double *second = new double[count];
  // CHECK-MESSAGES: :[[@LINE-1]]:20: warning: device code needs 10.3 MiB
  touch(first, count * sizeof(float));
  touch(second, count * sizeof(double));
  delete[] first;
  delete[] second;
}
void liveTogether() {
  cudaDeviceReset();
  int count = 900000;
  // CHECK-FIXES: 3 * sizeof(float) * count + 3 * sizeof(double) * count + (16 << 20))
  pair<<<1, 1>>>(count);
  finish();
}

__global__ void scratch() {
  char *own = new char[300];
  // CHECK-MESSAGES: :[[@LINE-1]]:15: warning: the heap that device code needs grows
  touch(own, 300);
  delete[] own;
}
void onlyResidentThreads(int blocks) {
  cudaDeviceReset();
  // CHECK-FIXES: 3 * sizeof(char) * std::min<size_t>(size_t(blocks) * 256, 327680) * 300 + (16 << 20))
  scratch<<<blocks, 256>>>();
  finish();
}

struct Image {
  int width, height;
  float *pixels;
  __device__ void allocate() { pixels = new float[width * height]; }
  // CHECK-MESSAGES: :[[@LINE-1]]:41: warning: the heap that device code needs grows
};
__global__ void prepare(Image *image) {
  image->allocate();
  touch(image->pixels, sizeof(float) * image->width * image->height);
}
void throughManagedMemory(const char *side) {
  cudaDeviceReset();
  Image *image;
  cudaMallocManaged(&image, sizeof(Image));
  image->width = atoi(side);
  image->height = atoi(side);
  // CHECK-FIXES: 3 * sizeof(float) * image->width * image->height + (16 << 20))
  prepare<<<1, 1>>>(image);
  finish();
}
void throughCopy(const char *side) {
  cudaDeviceReset();
  Image onHost{atoi(side), atoi(side)}, *onDevice;
  cudaMalloc(&onDevice, sizeof(Image));
  cudaMemcpy(onDevice, &onHost, sizeof(Image), cudaMemcpyHostToDevice);
  // CHECK-FIXES: 3 * sizeof(float) * onHost.width * onHost.height + (16 << 20))
  prepare<<<1, 1>>>(onDevice);
  finish();
}

int main(int argc, char **) {
  throughStructAndConstructor(2000 * argc);
  oneBlockAnItem(100000 * argc);
  oneBlockABlock();
  tinyBlocks();
  repeatedLaunches();
  liveTogether();
  onlyResidentThreads(1500 * argc);
  throughManagedMemory("3000");
  throughCopy("3000");
  puts(total ? "FAIL" : "ok");
}
