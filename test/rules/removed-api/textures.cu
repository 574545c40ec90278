// RUN: %check-rule %s removed-api --run
#include <cstdio>
texture<float, 1> line;
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'texture' was removed in CUDA 12
// CHECK-MESSAGES: fixed: use texture and surface objects
// CHECK-FIXES: __constant__ texobj::Texture<float, 1> line;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> image;
// CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'texture' was removed in CUDA 12

#ifdef WITH_TABLE
texture<int, 1> table;
// CHECK-FIXES: __constant__ texobj::Texture<int, 1> table;
void bindTable(int *data) { table.normalized = 0; cudaBindTexture(0, table, data); }
// CHECK-FIXES: { texobj::settings(table).normalized = 0; texobj::bind(0, table, data); }
#endif
#if CUDART_VERSION < 5000
texture<int, 1> older;
// CHECK-FIXES: {{^}}texture<int, 1> older;
#endif
#define RELEASE(name) cudaUnbindTexture(name)
// CHECK-FIXES: #define RELEASE(name) texobj::unbind(name)

__global__ void read(float *out) {
  out[0] = tex1Dfetch(line, 1);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'tex1Dfetch'
  out[1] = tex2D(image, 1.5f, 0.5f);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'tex2D'
}

int main() {
  float *values;
  cudaMallocManaged(&values, 4 * sizeof(float));
  values[1] = 7;
  cudaBindTexture(0, line, values);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaBindTexture'
  // CHECK-FIXES: texobj::bind(0, line, values);
  unsigned char pixels[] = {0, 255};
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
  cudaMallocArray(&array, &format, 2, 1);
  cudaMemcpy2DToArray(array, 0, 0, pixels, 2, 2, 1, cudaMemcpyHostToDevice);
  cudaBindTextureToArray(image, array);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaBindTextureToArray'
  image.normalized = true;
  // CHECK-FIXES: texobj::settings(image).normalized = true;
  // CHECK-FIXES-NEXT: texobj::update(image)
  read<<<1, 1>>>(values + 2);
  cudaUnbindTexture(line);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: 'cudaUnbindTexture'
  cudaDeviceSynchronize();
  // A reference clamps, so 1.5 is the last pixel.
  puts(values[2] == 7 && values[3] == 1 ? "ok" : "wrong");
}
