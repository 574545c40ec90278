#include "device.h"
void host() { cudaDeviceSynchronize(); }
