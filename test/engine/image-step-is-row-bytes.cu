// RUN: %cudafix --check --ignore unchecked-call,unchecked-launch %s
// An image header in the OpenCV manner: step and width are both bytes.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define EXPECT(c) do { if (!(c)) { printf("failed: %s\n", #c); exit(2); } } while (0)

struct Image { int rows, width, step; short *data; };
__global__ void brighten(Image im) {
  short *row = (short *)((char *)im.data + blockIdx.x * im.step);
  for (int x = threadIdx.x; 2 * x < im.width; x += blockDim.x) row[x] += 7;
}

int main() {
  short pixels[9][40];
  for (auto &row : pixels) for (short &p : row) p = 100;
  Image host{9, 40, 80, &pixels[0][0]}, dev = host;  // the left half of each row
  size_t pitch;
  CK(cudaMallocPitch(&dev.data, &pitch, dev.width, dev.rows));
  dev.step = int(pitch);
  CK(cudaMemcpy2D(dev.data, dev.step, host.data, host.step, host.width, host.rows, cudaMemcpyHostToDevice));
  brighten<<<dev.rows, 32>>>(dev);
  CK(cudaGetLastError());
  CK(cudaMemcpy2D(host.data, host.step, dev.data, dev.step, host.width, host.rows, cudaMemcpyDeviceToHost));
  for (int y = 0; y < 9; ++y) for (int x = 0; x < 40; ++x) EXPECT(pixels[y][x] == (x < 20 ? 107 : 100));
  CK(cudaFree(dev.data));
  puts("ok");
  return 0;
}
