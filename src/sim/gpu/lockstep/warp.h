// A warp that runs in lockstep.
#ifndef SIM_GPU_LOCKSTEP_WARP_H
#define SIM_GPU_LOCKSTEP_WARP_H

#include "sim/gpu/lanes.h"
#include "sim/gpu/lockstep/lockstep.h"

// Lanes that have made the same accesses since the last barrier, and so are at the same step.
typedef struct {
  uint32_t lanes;
  uint32_t goes;  // that each of them would have had so far, thread by thread
  thread_steps steps;
  uint64_t loads, loads_burst;  // a bit for each load that has taken part in that burst
  uint64_t atomic_step;         // after their last atomic,
  const void *atomic_in;        // and the memory that it went to
} cohort;

typedef struct {
  fiber fiber;
  char *stack;
  unsigned first_rank;
  uint32_t lanes;
  umsim_lane_indices indices;
  unsigned cohort_count;
  cohort *present;  // the last to make an access
  cohort cohorts[SIM_WARP_SIZE];
} lockstep_warp;

extern lockstep_warp *warp_now;

SIM_INLINE void require(bool holds) {
  if (__builtin_expect(!holds, 0)) umsim_give_up();
}

// Returns the first cohort from `from` on that has some of those lanes. Its others leave it.
SIM_INLINE cohort *cohort_among(cohort *from, uint32_t lanes) {
  while (!(from->lanes & lanes)) from++;
  if (from->lanes & ~lanes) {
    cohort *others = &warp_now->cohorts[warp_now->cohort_count++];
    *others = *from;
    others->lanes &= ~lanes;
    from->lanes &= lanes;
  }
  return from;
}

#define FOR_EACH_COHORT(each, among)                                                 \
  for (cohort * (each) = warp_now->cohorts, *once = (each); once; once = NULL)       \
    for (uint32_t left = (among); left && ((each) = cohort_among(each, left), true); \
         left &= ~(each)->lanes)

// Where a thread would let the others run first.
SIM_INLINE void cohort_make_way(cohort *of) {
  of->goes++;
  steps_begin_go(&of->steps, of->steps.step);
}

// Returns the step of the access. `bit` is a load's.
SIM_INLINE uint64_t cohort_take_step(cohort *of, bool stores, uint64_t bit) {
  uint64_t last_burst = !stores && of->loads & bit ? of->loads_burst : 0;
  if (steps_end_go(&of->steps, last_burst, stores)) cohort_make_way(of);
  const uint64_t step = steps_next(&of->steps, last_burst, stores);
  steps_take(&of->steps, &last_burst, stores);
  if (stores) return step;
  of->loads = (of->loads_burst == last_burst ? of->loads : 0) | bit;
  of->loads_burst = last_burst;
  return step;
}

// Thread by thread, an access with a lower number would have come first.
SIM_INLINE uint64_t cohort_order(const cohort *of, unsigned lane) {
  return (uint64_t)of->goes * SIM_MAX_BLOCK_THREADS + warp_now->first_rank + lane;
}

#endif
