// The pull of every body on every other.
#include "job.h"

#include <math.h>

typedef struct {
  float x, y, z, pull;
} body;

EITHER float pull_on(const body *all, int i, int n) {
  float pull = 0;
  for (int j = 0; j < n; j++) {
    const float x = all[j].x - all[i].x, y = all[j].y - all[i].y, z = all[j].z - all[i].z;
    const float inverse = 1 / sqrtf(x * x + y * y + z * z + 0.01F);
    pull += x * inverse * inverse * inverse;
  }
  return pull;
}

#ifdef __CUDACC__
__global__ void attract(body *all, int n) {
  if (PLACE < n) all[PLACE].pull = pull_on(all, PLACE, n);
}
#else
PLAIN attract(body *all, int n) {
  for (int i = 0; i < n; i++) all[i].pull = pull_on(all, i, n);
}
#endif

int main(int argc, char **argv) {
  const int n = size_from(argc, argv);
  body *all = ARRAY(body, n);
  for (int i = 0; i < n; i++)
    all[i].x = (float)i, all[i].y = (float)(i % 7), all[i].z = (float)(i % 5);
  RUN(attract, n, all, n);
  return !(all[0].pull > 0 && all[n - 1].pull < 0);
}
