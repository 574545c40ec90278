// RUN: %cudafix --check %s
#include <string>
#include <cstdio>
#include <cstdlib>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "%s at line %d\n", cudaGetErrorString(e_), __LINE__); exit(1); } } while (0)

static int done(bool good) {
  puts(good ? "ok" : "FAILED");
  return good ? 0 : 1;
}

__global__ void fill(int *d, int n, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) d[i] = base + i;
}
static bool holds(const int *d, int n, int base) {
  int last = 0;
  CK(cudaMemcpy(&last, d + n - 1, sizeof last, cudaMemcpyDeviceToHost));
  return last == base + n - 1;
}

static std::string command() {
  int *d;
  CK(cudaMalloc(&d, 64 * sizeof(int)));
  fill<<<1, 64>>>(d, 64, 12);
  CK(cudaGetLastError());
  char *text = nullptr;
  size_t length = 0;
  FILE *script = open_memstream(&text, &length);
  fprintf(script, "consume %p\n", (void *)d);
  fclose(script);
  std::string line(text, length);
  free(text);
  return line;
}
int main() {
  void *p = nullptr;
  if (sscanf(command().c_str(), "consume %p", &p) != 1) return done(false);
  bool good = holds((int *)p, 64, 12);
  CK(cudaFree(p));
  return done(good);
}
