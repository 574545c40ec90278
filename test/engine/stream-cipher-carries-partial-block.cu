// RUN: %cudafix --check %s
// Only whole blocks are processed per feed; the rest waits for the next one.
#include <cstdio>
#include <cstdlib>

#define gpuCheck(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

__global__ void scramble(unsigned char *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] ^= 0x5a;
}
class Cipher {
  unsigned char *cursor;
  int pending = 0;
  void consume() { for (; pending >= 64; pending -= 64) cursor += 64; }
 public:
  explicit Cipher(unsigned char *p) : cursor(p) {}
  void feed(int bytes) {
    pending += bytes;
    scramble<<<pending / 64, 64>>>(cursor, pending);
    gpuCheck(cudaGetLastError());
    consume();
  }
};
int main() {
  unsigned char *text;
  gpuCheck(cudaMallocManaged(&text, 512));
  for (int i = 0; i < 512; ++i) text[i] = i & 255;
  Cipher cipher(text);
  cipher.feed(200);
  cipher.feed(150);
  cipher.feed(162);
  gpuCheck(cudaDeviceSynchronize());
  for (int i = 0; i < 512; ++i) REQUIRE(text[i] == ((i & 255) ^ 0x5a));
  gpuCheck(cudaFree(text));
  puts("ok");
}
