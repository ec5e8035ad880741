// A sum by shuffles within each warp.
#include "job.h"

#ifdef __CUDACC__
__global__ void sum(const int *values, int *total, int n) {
  int part = PLACE < n ? values[PLACE] : 0;
  for (unsigned gap = 16; gap > 0; gap /= 2) part += __shfl_down_sync(~0U, part, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(total, part);
}
#else
PLAIN sum(const int *values, int *total, int n) {
  for (int i = 0; i < n; i++) *total += values[i];
}
#endif

int main(int argc, char **argv) {
  const int n = size_from(argc, argv);
  int *values = ARRAY(int, n), *total = ARRAY(int, 1), expected = 0;
  for (int i = 0; i < n; i++) expected += values[i] = i % 7;
  *total = 0;
  RUN(sum, n, values, total, n);
  return *total != expected;
}
