#pragma once
#include <cuda_runtime_api.h>
static inline void chooseDevice(void) { cudaSetDevice(0); }
