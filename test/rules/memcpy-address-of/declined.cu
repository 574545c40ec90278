// RUN: %check-rule %s memcpy-address-of
#define SEND(to, from, n) cudaMemcpy(to, &from, n * sizeof(int), cudaMemcpyHostToDevice)
struct List { int length; double *items; };
__device__ double *shared;
void inAMacroBody(int *d, int *host, int n) {
  SEND(d, host, n);
  // CHECK-MESSAGES: :[[@LINE-1]]:{{.*}} warning: this is the address of 'host'{{.*}} [memcpy-address-of]
  // CHECK-MESSAGES: no fix:
}
void deepCopies(List *list, double *items, double **table, double **rows, int n) {
  double seed[4] = {};
  cudaMemcpy(items, &seed, sizeof seed, cudaMemcpyHostToDevice);
  cudaMemcpy(&list->items, &items, sizeof(double *), cudaMemcpyHostToDevice);
  cudaMemcpy(table, &items, 8, cudaMemcpyHostToDevice);
  cudaMemcpy(table, &rows[1], n * sizeof(double *), cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(shared, &items, sizeof items);
  cudaMemcpyToSymbol((const void *)&shared, &items, sizeof items);
}
