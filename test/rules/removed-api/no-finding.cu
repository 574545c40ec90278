// The project's own names and shims are not the toolkit's.
// RUN: %check-rule %s removed-api
#define cudaThreadExit cudaDeviceReset
struct Card { int clockRate; };
namespace shim {
inline void cudaThreadSynchronize() {}
}
__global__ void read(float *out, cudaTextureObject_t texture) {
  *out = tex1Dfetch<float>(texture, 0);
}
int host(Card card) {
  shim::cudaThreadSynchronize();
  return cudaThreadExit() + card.clockRate;
}
