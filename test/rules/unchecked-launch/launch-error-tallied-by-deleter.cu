// RUN: %cudafix --check %s
// A scope's deleter collects launch errors; the oversized shared request is meant to be refused.
// (compute-sanitizer lists the refusal unless given --report-api-errors no.)
#include <cstdio>
#include <cstdlib>
#include <memory>

#define CUDA_TRY(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); exit(1); } } while (0)
#define REQUIRE(c) do { if (!(c)) { fprintf(stderr, "line %d: %s\n", __LINE__, #c); exit(2); } } while (0)

__global__ void mark(int *cell) { *cell += 1; }
struct Tally { int refused = 0, accepted = 0; };
static std::shared_ptr<void> watch(Tally &tally) {
  return std::shared_ptr<void>(&tally, [](void *p) {
    Tally *t = static_cast<Tally *>(p);
    ++(cudaGetLastError() == cudaSuccess ? t->accepted : t->refused);
  });
}
int main() {
  int *cell;
  CUDA_TRY(cudaMallocManaged(&cell, sizeof(int)));
  *cell = 0;
  Tally tally;
  for (size_t kib : {16, 512, 32}) {
    auto scope = watch(tally);
    mark<<<1, 1, kib << 10>>>(cell);
  }
  CUDA_TRY(cudaDeviceSynchronize());
  REQUIRE(tally.refused == 1 && tally.accepted == 2 && *cell == 2);
  CUDA_TRY(cudaFree(cell));
  puts("ok");
}
