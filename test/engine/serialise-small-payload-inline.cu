// RUN: %cudafix --check %s
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(cond) do { if (!(cond)) { std::fprintf(stderr, "line %d: wrong\n", __LINE__); std::exit(1); } } while (0)

// Payloads that fit are stored in the pointer's own bytes, as small strings are.
struct Blob {
  char *bytes;
  size_t len;
  explicit Blob(const char *s) : bytes(nullptr), len(strlen(s) + 1) {
    if (isInline()) memcpy(&bytes, s, len * sizeof(char));
    else memcpy(bytes = new char[len], s, len);
  }
  bool isInline() const { return len <= sizeof bytes; }
  void upload(char *d) const {
    if (isInline()) CK(cudaMemcpy(d, &bytes, len * sizeof(char), cudaMemcpyHostToDevice));
    else CK(cudaMemcpy(d, bytes, len * sizeof(char), cudaMemcpyHostToDevice));
  }
  ~Blob() { if (!isInline()) delete[] bytes; }
};
int main() {
  char *d, back[64];
  CK(cudaMalloc(&d, sizeof back));
  for (const char *s : {"abc", "a rather longer label", "12345"}) {
    Blob b(s);
    b.upload(d);
    CK(cudaMemcpy(back, d, b.len, cudaMemcpyDeviceToHost));
    EXPECT(memcmp(back, s, b.len) == 0);
  }
  CK(cudaFree(d));
  std::puts("ok");
}
