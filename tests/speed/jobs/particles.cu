// Ten steps of particles that fall and bounce, kept as an array of structs.
#include "job.h"

typedef struct {
  float x, y, z, vx, vy, vz;
} particle;

EITHER void move(particle *one) {
  one->vy -= 0.125F;
  one->x += one->vx, one->y += one->vy, one->z += one->vz;
  if (one->y < 0) one->vy *= -0.75F;
}

#ifdef __CUDACC__
__global__ void advance(particle *all, int n) {
  if (PLACE < n) move(&all[PLACE]);
}
#else
PLAIN advance(particle *all, int n) {
  for (int i = 0; i < n; i++) move(&all[i]);
}
#endif

int main(int argc, char **argv) {
  const int n = size_from(argc, argv);
  particle *all = ARRAY(particle, n);
  int wrong = 0;
  for (int i = 0; i < n; i++) all[i] = (particle){0, (float)(i % 9), 0, 1, 0, 2};
  for (int step = 0; step < 10; step++) RUN(advance, n, all, n);
  for (int i = 0; i < n; i++) wrong += all[i].x != 10 || all[i].z != 20;
  return wrong != 0;
}
