// RUN: %check-rule %s device-heap --run --prefixes=CHECK,LIMIT
// RUN: %check-rule %s device-heap --run --prefixes=CHECK,HOIST --device-new=hoist
// The class, its kernels and main are each in a file of their own.

//--- field.h
#include <new>

struct Sample {
  double level;
  __device__ Sample() : level(2) {}
};

class Field {
public:
  __device__ Field(int width, int height) : count(width * height) {
    samples = new Sample[count];
    // CHECK-MESSAGES: field.h:[[@LINE-1]]:15: warning: the heap that device code needs grows with the input
    // HOIST-FIXES: __device__ Field(int width, int height, void *samples_storage) :
    // HOIST-FIXES-NEXT: samples = new (samples_storage) Sample[count];
  }
  __device__ ~Field() {
    delete[] samples;
  }
  // HOIST-FIXES: ~Field() {
  // HOIST-FIXES-NEXT: }
  __device__ double last() const { return samples[count - 1].level; }

private:
  int count;
  Sample *samples;
};

void createField(Field *field, int width, int height);
// HOIST-FIXES: void createField(Field *field, int width, int height, void *samples_storage);
double readField(const Field *field);
void destroyField(Field *field);

//--- kernels.cu
#include "field.h"

__managed__ double result;
__global__ void create(Field *field, int w, int h) { new (field) Field(w, h); }
// HOIST-FIXES: create(Field *field, int w, int h, void *samples_storage) { new (field) Field(w, h, samples_storage); }
__global__ void readLast(const Field *field) { result = field->last(); }
__global__ void destroy(Field *field) { field->~Field(); }

void createField(Field *field, int width, int height) {
  create<<<1, 1>>>(field, width, height);
  // LIMIT-FIXES: cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 * sizeof(Sample) * width * height + (16 << 20))
  // LIMIT-FIXES-NEXT: create<<<1, 1>>>(field, width, height);
  // HOIST-FIXES: create<<<1, 1>>>(field, width, height, samples_storage);
}
double readField(const Field *field) {
  readLast<<<1, 1>>>(field);
  return cudaDeviceSynchronize() == cudaSuccess ? result : 0;
}
void destroyField(Field *field) { destroy<<<1, 1>>>(field); }

//--- main.cu
#include "field.h"
#include <cstdio>

int main(int argc, char **) {
  const int columns = 2000 * argc, rows = 1500;
  Field *field;
  cudaMalloc(&field, sizeof(Field));
  createField(field, columns, rows);
  double level = readField(field);
  destroyField(field);
  // HOIST-FIXES: char *samples_storage = nullptr;
  // HOIST-FIXES-NEXT: cudaMalloc(&samples_storage, sizeof(Sample) * columns * rows)
  // HOIST-FIXES-NEXT: createField(field, columns, rows, samples_storage);
  // HOIST-FIXES: destroyField(field);
  // HOIST-FIXES-NEXT: cudaFree(samples_storage)
  puts(level == 2 && cudaDeviceSynchronize() == cudaSuccess ? "ok" : "FAIL");
}
