// Scales a signal on the GPU. It has three faults that cudafix repairs.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void scale(float *samples, int count, float gain) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= count)
    samples[i] *= gain;
}

int main() {
  const int count = 3000000;
  float wave[count];
  for (int i = 0; i < count; ++i)
    wave[i] = i % 7;

  float *samples;
  cudaMalloc(&samples, count);
  cudaMemcpy(samples, wave, count * sizeof(float), cudaMemcpyHostToDevice);
  scale<<<(count + 255) / 256, 256>>>(samples, count, 2);
  cudaMemcpy(wave, samples, count * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(samples);

  bool right = wave[count - 1] == 2 * ((count - 1) % 7);
  std::puts(right ? "ok" : "wrong");
  return !right;
}
