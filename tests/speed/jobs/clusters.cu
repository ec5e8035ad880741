// Five rounds of k-means, whose threads add their points to the sums with float atomics.
#include "job.h"

enum { CLUSTERS = 8, AXES = 3, SUMS = AXES + 1 };  // the last sum counts the points

#ifndef __CUDACC__
#define atomicAdd(address, value) (*(address) += (value))
#endif

EITHER void assign_point(const float *point, const float *centres, float *sums) {
  int nearest = 0;
  float least = 1e30F;
  for (int k = 0; k < CLUSTERS; k++) {
    float distance = 0;
    for (int axis = 0; axis < AXES; axis++) {
      const float apart = point[axis] - centres[k * AXES + axis];
      distance += apart * apart;
    }
    if (distance < least) least = distance, nearest = k;
  }
  atomicAdd(&sums[nearest * SUMS], point[0]);
  atomicAdd(&sums[nearest * SUMS + 1], point[1]);
  atomicAdd(&sums[nearest * SUMS + 2], point[2]);
  atomicAdd(&sums[nearest * SUMS + AXES], 1.0F);
}

#ifdef __CUDACC__
__global__ void assign(const float *points, const float *centres, float *sums, int n) {
  if (PLACE < n) assign_point(&points[PLACE * AXES], centres, sums);
}
#else
PLAIN assign(const float *points, const float *centres, float *sums, int n) {
  for (int i = 0; i < n; i++) assign_point(&points[i * AXES], centres, sums);
}
#endif

int main(int argc, char **argv) {
  const int n = size_from(argc, argv);
  float *points = ARRAY(float, n *AXES), *centres = ARRAY(float, CLUSTERS *AXES);
  float *sums = ARRAY(float, CLUSTERS *SUMS), counted = 0;
  for (int i = 0; i < n * AXES; i++) points[i] = (float)(((unsigned)i * 2654435761U >> 20) % 100);
  for (int i = 0; i < CLUSTERS * AXES; i++) centres[i] = points[i];
  for (int round = 0; round < 5; round++) {
    for (int i = 0; i < CLUSTERS * SUMS; i++) sums[i] = 0;
    RUN(assign, n, points, centres, sums, n);
    for (int k = 0; k < CLUSTERS; k++)
      for (int axis = 0; axis < AXES && sums[k * SUMS + AXES] > 0; axis++)
        centres[k * AXES + axis] = sums[k * SUMS + axis] / sums[k * SUMS + AXES];
  }
  for (int k = 0; k < CLUSTERS; k++) counted += sums[k * SUMS + AXES];
  return counted != (float)n;
}
