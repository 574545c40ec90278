// RUN: %scratch && cp %s a.cu && (%cudafix --ignore unchecked-call,unchecked-launch a.cu || test $? = 1) && cmp %s a.cu
// The padding to a boundary is found with an unsigned product that wraps.
#include <cstdio>
#include <cstdlib>
#include <vector>
#define EXPECT(cond) \
  do { \
    if (!(cond)) { \
      printf("wrong at line %d\n", __LINE__); \
      exit(1); \
    } \
  } while (0)
int main() {
  unsigned used = 1000, minusOne = 0xffffffffu, align = 768;
  size_t pad = used * minusOne % align;
  unsigned trim = 24;
  size_t kept = used + trim * minusOne;
  unsigned char *d;
  cudaMalloc(&d, used + pad);
  cudaMemset(d, 1, used + pad);
  cudaMemset(d, 2, used + trim * minusOne);
  std::vector<unsigned char> h(used + pad);
  cudaMemcpy(h.data(), d, h.size(), cudaMemcpyDeviceToHost);
  EXPECT(pad == (4294967296ull - 1000) % 768 && kept == 976);
  EXPECT(h[975] == 2 && h[976] == 1 && h.back() == 1);
  cudaFree(d);
  puts("ok");
}
