// The running GPU thread's place in its launch. A program declares these as uint3 and dim3.
#ifndef SIM_GPU_BUILT_INS_H
#define SIM_GPU_BUILT_INS_H

#include <stdint.h>

typedef struct {
  unsigned x, y, z;
} launch_extent;

extern launch_extent threadIdx, blockIdx, blockDim, gridDim;

static inline uint64_t extent_volume(launch_extent extent) {
  return (uint64_t)extent.x * extent.y * extent.z;
}

static inline void extent_count_on(launch_extent *index, launch_extent extent) {
  if (++index->x < extent.x) return;
  index->x = 0;
  if (++index->y < extent.y) return;
  index->y = 0;
  index->z++;
}

#endif
