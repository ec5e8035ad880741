// What the meetings of a block and the exchanges of a warp share.
#ifndef SIM_GPU_LANES_H
#define SIM_GPU_LANES_H

#include <umsim/tables.h>

#include "sim/gpu/block.h"

static inline unsigned lowest_lane(uint32_t lanes) {
  return lanes ? (unsigned)__builtin_ctz(lanes) : SIM_WARP_SIZE;
}

// Goes through the lanes as they were at the start.
#define FOR_EACH_LANE(lane, lanes)                                                            \
  for (uint32_t rest = (lanes), lane; rest && ((lane) = (uint32_t)__builtin_ctz(rest), true); \
       rest &= rest - 1)

// Inlining makes several sites of one place.
static inline bool same_site(const umsim_site *a, const umsim_site *b) {
  return a->where.line == b->where.line && a->where.column == b->where.column &&
         a->where.path == b->where.path;
}

#endif
