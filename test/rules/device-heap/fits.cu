// RUN: %check-rule %s device-heap --run
// Nothing here needs more than the default heap.
#include <cstdio>
#include <cstdlib>
#include <new>

__device__ void *kept[4096];
__device__ void touch(void *block) { *static_cast<volatile char *>(block) = 1; }

__global__ void firstThread() {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    touch(kept[0] = malloc(1 << 20));
}
__global__ void firstOfGrid() {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i != 0)
    return;
  touch(kept[0] = malloc(1 << 20));
}
__global__ void firstOfBlock() {
  if (!threadIdx.x)
    touch(kept[blockIdx.x] = malloc(4096));
}
__global__ void firstOfWarp() {
  if (threadIdx.x % 32 == 0)
    touch(kept[threadIdx.x] = malloc(16384));
}
__global__ void few(int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    touch(kept[i] = malloc(8192));
}
__global__ void fewPixels(int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  touch(kept[y * width + x] = malloc(8192));
}
__global__ void fewStrided(int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) {
    char *own = new char[8192];
    touch(own);
    delete[] own;
  }
}
__global__ void inTurn() {
  for (int i = 0; i < 100; ++i) {
    char *own = new char[1 << 20];
    touch(own);
    delete[] own;
  }
}
__global__ void smallAndVarying() {
  char *own = new char[(threadIdx.x % 4 + 1) * 16];
  touch(own);
  delete[] own;
}
__global__ void oneLarge() {
  char *own = new char[threadIdx.x == 0 ? 400000 : 1];
  touch(own);
  delete[] own;
}
__global__ void sized(int bytes) {
  char *own = new char[bytes];
  touch(own);
  delete[] own;
}
__global__ void replaced(int step) {
  if (step)
    free(kept[1]);
  touch(kept[1] = malloc(1 << 20));
}
__global__ void retried() {
  size_t bytes = 64 << 20;
  void *own = malloc(bytes);
  if (!own)
    own = malloc(bytes / 1024);
  touch(own);
  free(own);
}

struct Big { int cells[4 << 20]; };
__device__ char *pool;
struct Pooled {
  int cells[4 << 20];
  __device__ static void *operator new(size_t) { return pool; }
  __device__ static void operator delete(void *) {}
};
__global__ void elsewhere(char *arena) {
  pool = arena;
  touch(new (arena) Big);
  touch(new Pooled);
}

int main(int argc, char **) {
  firstThread<<<64, 256>>>();
  firstOfGrid<<<64, 256>>>();
  firstOfBlock<<<64, 1024>>>();
  firstOfWarp<<<1, 1024>>>();
  few<<<64, 256>>>(10);
  fewPixels<<<dim3(4, 4), dim3(16, 16)>>>(3, 3);
  fewStrided<<<64, 256>>>(10);
  inTurn<<<1, 1>>>();
  smallAndVarying<<<8, 128>>>();
  for (int step = 0; step < 50; ++step)
    replaced<<<1, 1>>>(step);
  retried<<<1, 1>>>();

  oneLarge<<<1, 256>>>();
  const int sizes[] = {10, 100, 1 << 10};
  for (int size : sizes)
    sized<<<1, 32>>>(size);
  for (int size = 1; size < 1000; size *= 2)
    sized<<<1, 32>>>(size);
  sized<<<1, 32>>>(argc > 1 ? 64 : 128);
  sized<<<1, 32>>>(min(argc, 100));
  int clamped = 7 * argc;
  if (clamped > 256)
    clamped = 256;
  sized<<<1, 32>>>(clamped);
  if (argc > 1000)
    return 1;
  sized<<<1, 32>>>(argc);

  char *arena;
  cudaMalloc(&arena, sizeof(Big));
  elsewhere<<<1, 1>>>(arena);
  puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "FAIL");
}
