// Steps put a kernel's accesses in the order that a GPU would, whose threads advance together.
//
// Threads run one after another here, so each counts how often it has had to wait for memory. Loads
// are sent off in a burst and awaited together; a burst ends when one of its loads comes round
// again in a loop, at a store, and where threads meet. A store takes a step of its own:
//
//   for (...) sum += a[i] * b[i];      step 1: a[0] b[0]   step 2: a[1] b[1]   ...
//   c[t] = sum;                        step 9: c[t]
//
// All the blocks of a wave start at one step, and a barrier takes all its threads to the latest of
// theirs. Threads only make way for each other between bursts, so that changes no step.
#ifndef SIM_GPU_STEPS_H
#define SIM_GPU_STEPS_H

#include <stdbool.h>
#include <stdint.h>

#include "sim/base/support.h"

// Neighbouring threads use neighbouring data, so short goes keep it in the CPU's cache.
enum { STEPS_PER_GO = 512 };

// Of one thread. Below, `last_burst` is the last one that the access's site has taken part in.
typedef struct {
  uint64_t step, burst, yield_step;
  bool is_loading;
} thread_steps;

// Whether the access must wait for those before it, and so is made in the next step.
SIM_INLINE bool steps_advance(const thread_steps *of, uint64_t last_burst, bool stores) {
  return stores || last_burst == of->burst;
}

SIM_INLINE uint64_t steps_next(const thread_steps *of, uint64_t last_burst, bool stores) {
  return of->step + steps_advance(of, last_burst, stores);
}

// A load that has come round begins a new burst, so the thread is still loading.
SIM_INLINE void steps_take(thread_steps *of, uint64_t *last_burst, bool stores) {
  if (steps_advance(of, *last_burst, stores)) {
    of->step += stores ? 2 : 1;
    of->burst++;
  }
  of->is_loading = !stores;
  if (!stores) *last_burst = of->burst;
}

SIM_INLINE void steps_await_loads(thread_steps *of) {
  of->step += of->is_loading;
  of->burst++;
  of->is_loading = false;
}

// Ask before the step advances.
SIM_INLINE bool steps_go_is_over(const thread_steps *of) {
  return of->step >= of->yield_step;
}

// Whether the thread must let others run before the access.
SIM_INLINE bool steps_must_make_way(const thread_steps *of, uint64_t last_burst, bool stores) {
  return steps_go_is_over(of) && steps_advance(of, last_burst, stores);
}

// Likewise. If so, its burst has been ended.
SIM_INLINE bool steps_end_go(thread_steps *of, uint64_t last_burst, bool stores) {
  if (!steps_must_make_way(of, last_burst, stores)) return false;
  if (!stores) steps_await_loads(of);
  return true;
}

SIM_INLINE void steps_begin_go(thread_steps *of, uint64_t step) {
  *of = (thread_steps){step, of->burst + 1, step + STEPS_PER_GO, false};
}

#endif
