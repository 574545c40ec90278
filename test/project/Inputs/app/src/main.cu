#include "device.h"
static_assert(N == 4 && VIA_HOST && sizeof(GREETING) == 12, "flags were lost");
int main() { cudaDeviceSynchronize(); }
