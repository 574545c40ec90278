// RUN: %check-rule %s delete-mismatch
#include <cstdlib>
struct Mesh {
  float *vertices;
};
void allocate(Mesh &mesh) { cudaMalloc(&mesh.vertices, 64); }
void map(Mesh &mesh, cudaGraphicsResource_t buffer) {
  size_t bytes;
  cudaGraphicsResourceGetMappedPointer((void **)&mesh.vertices, &bytes, buffer);
}
void release(Mesh &mesh) {
  free(mesh.vertices);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: memory from 'cudaMalloc' is released with 'free'
  // CHECK-FIXES: cudaFree(mesh.vertices)
}
