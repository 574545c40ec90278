// RUN: %check-rule %s alloc-size,copy-size
#include <cstdlib>
struct Pair { float a, b; };
static size_t footprint(int n) { return size_t(n) * 4; }
void bytesWithoutSizeof(int n) {
  float *a, *b, *c;
  unsigned *bits;
  cudaMallocManaged(&a, n << 2);
  cudaMallocManaged(&b, 4 * n);
  cudaMallocManaged(&c, footprint(n));
  cudaMallocManaged(&bits, n / 8);
  for (int i = 0; i < n; ++i) a[i] = b[i] = c[i] = bits[i / 32] = 0;
}
void noEvidence(size_t n) {
  float *d;
  cudaMalloc(&d, n);
}
void otherTypes(int n) {
  int *sameSize = (int *)malloc(n * sizeof(float));
  Pair *pairs = (Pair *)malloc(2 * n * sizeof(float));
  float *halves = (float *)malloc(n * sizeof(double));
  for (int i = 0; i < n; ++i) sameSize[i] = pairs[i].b = 0;
  for (int i = 0; i < 2 * n; ++i) halves[i] = 0;
}
void guardedInBytes(int bytes) {
  float *v = (float *)malloc(bytes);
  for (int i = 0; i < bytes; ++i)
    if (i < bytes / 4) v[i] = 0;
}
void changedInBetween(int n) {
  n *= sizeof(float);
  float *v = (float *)malloc(n);
  n /= sizeof(float);
  for (int i = 0; i < n; ++i) v[i] = 0;
}
