#ifndef CUDAFIX_PINNED_HOST_BUFFER_H
#define CUDAFIX_PINNED_HOST_BUFFER_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cuda_runtime_api.h>

#ifndef PINNED_HOST_BUFFER_DEFINED
#define PINNED_HOST_BUFFER_DEFINED
// Zeroed, page-locked host memory, released when it goes out of scope.
template <class T> class PinnedHostBuffer {
public:
  explicit PinnedHostBuffer(size_t count) : data_(nullptr), size_(count) {
    void *memory = nullptr;
    cudaError_t status = cudaMallocHost(&memory, count * sizeof(T));
    if (status != cudaSuccess) {
      fprintf(stderr, "cudaMallocHost of %zu bytes failed: %s: %s\n",
              count * sizeof(T), cudaGetErrorName(status),
              cudaGetErrorString(status));
      exit(EXIT_FAILURE);
    }
    data_ = static_cast<T *>(count ? memset(memory, 0, count * sizeof(T))
                                   : memory);
  }
  ~PinnedHostBuffer() { (void)cudaFreeHost((void *)data_); }
  PinnedHostBuffer(const PinnedHostBuffer &) = delete;
  PinnedHostBuffer &operator=(const PinnedHostBuffer &) = delete;

  T *data() const { return data_; }
  size_t size() const { return size_; }
  T *begin() const { return data_; }
  T *end() const { return data_ + size_; }
  T &operator[](size_t index) const { return data_[index]; }

private:
  T *data_;
  size_t size_;
};
#endif

#endif
