#!/bin/bash
# Prints a program with 21 large arrays, of which the 14th meets the macro
# PROBE. cudafix sees PROBE empty; a build that defines it makes that fix wrong.
# With "gpu", each array also goes through the device.
cat <<'END'
#include <cstdio>
#ifndef PROBE
#define PROBE
#endif
__global__ void twice(int *value) { *value *= 2; }
void show(int value) { printf("step %d\n", value); }
int *device;
END
for step in $(seq 21); do
  echo "int step$step() {"
  echo "  int cells[300000];"
  echo "  cells[0] = $step;"
  if [[ $1 == gpu ]]; then
    echo "  cudaMemcpy(device, cells, sizeof(int), cudaMemcpyHostToDevice);"
    echo "  twice<<<1, 1>>>(device);"
    echo "  cudaMemcpy(cells, device, sizeof(int), cudaMemcpyDeviceToHost);"
  fi
  [[ $step == 14 ]] && echo "  PROBE;"
  echo "  return cells[0];"
  echo "}"
done
echo "int main() {"
[[ $1 == gpu ]] && echo "  cudaMalloc(&device, sizeof(int));"
for step in $(seq 21); do
  echo "  show(step$step());"
done
echo "}"
