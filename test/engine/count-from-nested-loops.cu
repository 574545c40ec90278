// RUN: exits 1 %cudafix --check --ignore unchecked-call,unchecked-launch %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// The copy counts rounded-up groups in nested loops. The buffer, made on first use, rounds them down.
#include <cstdlib>
struct Model { int rows, width, *slots; };
void step(Model *model, int *d) {
  if (!model->slots)
    model->slots = (int *)malloc(sizeof(int) * model->rows * (model->width / 64));
  int total = 0;
  for (int row = 0; row < model->rows; ++row)
    for (int group = 0; group < (model->width + 63) / 64; ++group)
      ++total;
  cudaMemcpy(d, model->slots, total * sizeof(int), cudaMemcpyHostToDevice);  // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [copy-size]
}
