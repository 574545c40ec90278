// RUN: %cudafix --check %s
// A header length in bytes happens to equal the number of words in the frame.
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cstring>
#include <cstdint>

#define CK(call) do { cudaError_t e_ = (call); if (e_ != cudaSuccess) { \
  std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e_)); std::exit(2); } } while (0)
#define EXPECT(c) do { if (!(c)) { std::printf("failed at line %d\n", __LINE__); std::exit(1); } } while (0)

struct Packet { int words, headerLength; };

int main() {
  const Packet packet{20, 20};
  std::vector<uint32_t> frame(packet.words), header(packet.words, 0xAAAAAAAAu);
  for (int i = 0; i < packet.words; ++i) frame[i] = i;
  uint32_t *d;
  CK(cudaMalloc(&d, packet.words * sizeof(uint32_t)));
  CK(cudaMemcpy(d, frame.data(), packet.words * sizeof(uint32_t), cudaMemcpyHostToDevice));
  CK(cudaMemcpy(d, header.data(), packet.headerLength, cudaMemcpyHostToDevice));
  std::memmove(header.data(), frame.data(), packet.headerLength);
  CK(cudaMemcpy(frame.data(), d, packet.words * sizeof(uint32_t), cudaMemcpyDeviceToHost));
  for (int i = 0; i < packet.words; ++i) {
    EXPECT(frame[i] == (i < 5 ? 0xAAAAAAAAu : (uint32_t)i));
    EXPECT(header[i] == (i < 5 ? (uint32_t)i : 0xAAAAAAAAu));
  }
  CK(cudaFree(d));
  std::puts("ok");
  return 0;
}
