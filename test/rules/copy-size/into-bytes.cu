// RUN: %check-rule %s copy-size
#include <cstdlib>
unsigned char *download(int pixels, bool planar) {
  uchar4 *image;
  cudaMalloc(&image, pixels * sizeof(uchar4));
  auto *bytes = (unsigned char *)malloc(pixels * sizeof(uchar4));
  cudaMemcpy(bytes, image, pixels, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:28: warning: 'pixels' counts elements of type 'uchar4'
  // CHECK-MESSAGES: unsafe fix:
  auto *plane = (unsigned char *)malloc(pixels);
  cudaMemcpy(plane, image, pixels, cudaMemcpyDeviceToHost);
  return planar ? plane : bytes;
}
