// How fences and atomics order the accesses around them.
#ifndef SIM_GPU_RACES_SIGNALS_H
#define SIM_GPU_RACES_SIGNALS_H

#include <umsim/abi.h>

#include "sim/gpu/races/stamps.h"

// These are what the running thread does. `in` holds the flag, the count or the lock.
void signals_fence(umsim_scope scope);
void signals_give(const region *in, uintptr_t address);
void signals_hear(const region *in, uintptr_t address);

// Whether the running thread has heard a signal that came after that access.
bool signals_have_told_of(stamp earlier);

// Whether any block of this turn has made a fence that others may hear of.
bool signals_have_releases(void);

// Whether its block has used a signal, and yet no thread has made a fence to go with one.
bool signals_lack_fence(void);

void signals_pass_barrier(void);

// Returns the tick of the block's last fence that other blocks may hear of, or 0.
stamp signals_end_block(void);
void signals_end_turn(void);

#endif
