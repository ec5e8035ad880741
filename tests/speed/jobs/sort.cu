// A bitonic sort, a launch for each step. Its size must be a power of two.
#include "job.h"

EITHER void order_pair(int *values, int i, int run, int gap) {
  const int other = i ^ gap;
  if (other < i || (values[i] > values[other]) != ((i & run) == 0)) return;
  const int kept = values[i];
  values[i] = values[other];
  values[other] = kept;
}

#ifdef __CUDACC__
__global__ void order(int *values, int run, int gap, int n) {
  if (PLACE < n) order_pair(values, PLACE, run, gap);
}
#else
PLAIN order(int *values, int run, int gap, int n) {
  for (int i = 0; i < n; i++) order_pair(values, i, run, gap);
}
#endif

int main(int argc, char **argv) {
  const int n = size_from(argc, argv);
  int *values = ARRAY(int, n), wrong = 0;
  for (int i = 0; i < n; i++) values[i] = (int)((unsigned)i * 2654435761U >> 8);
  for (int run = 2; run <= n; run *= 2)
    for (int gap = run / 2; gap > 0; gap /= 2) RUN(order, n, values, run, gap, n);
  for (int i = 1; i < n; i++) wrong += values[i - 1] > values[i];
  return wrong != 0;
}
