// A merge sort with a thread for each pair of runs, so that the last passes have very few.
#include "job.h"

EITHER void merge_pair(const int *from, int *to, int pair, int run, int n) {
  const int start = 2 * run * pair, middle = n - start < run ? n : start + run;
  const int end = n - middle < run ? n : middle + run;
  for (int i = start, left = start, right = middle; i < end; i++)
    to[i] =
        left < middle && (right == end || from[left] <= from[right]) ? from[left++] : from[right++];
}

#ifdef __CUDACC__
__global__ void merge(const int *from, int *to, int run, int pairs, int n) {
  if (PLACE < pairs) merge_pair(from, to, PLACE, run, n);
}
#else
PLAIN merge(const int *from, int *to, int run, int pairs, int n) {
  for (int pair = 0; pair < pairs; pair++) merge_pair(from, to, pair, run, n);
}
#endif

int main(int argc, char **argv) {
  const int n = size_from(argc, argv);
  int *lists[] = {ARRAY(int, n), ARRAY(int, n)}, last = 0, wrong = 0;
  unsigned chance = 1;
  for (int i = 0; i < n; i++) lists[0][i] = (int)((chance = chance * 1664525 + 1013904223) >> 8);
  for (int run = 1; run < n; run *= 2, last = !last) {
    const int pairs = (n - 1) / (2 * run) + 1;
    RUN(merge, pairs, lists[last], lists[!last], run, pairs, n);
  }
  for (int i = 1; i < n; i++) wrong += lists[last][i - 1] > lists[last][i];
  return wrong != 0;
}
