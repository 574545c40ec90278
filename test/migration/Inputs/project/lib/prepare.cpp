#include "buffer.h"

void prepare() { cudaMemset(allocate(8), 0, 8 * sizeof(float)); }
