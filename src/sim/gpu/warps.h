// The exchanges within a warp: shuffles, votes and __syncwarp.
#ifndef SIM_GPU_WARPS_H
#define SIM_GPU_WARPS_H

#include "sim/gpu/block.h"

// Nobody waits for a lane that has returned, so its return may complete an exchange.
void warps_see_return(block *in, unsigned warp);

// Lets the lanes go on that wait in __activemask for the rest of their warp.
void warps_release_active(block *in);

// Stops the run if any lane is waiting. Call when no thread can run.
void warps_stop_at_deadlock(const block *in);

// What an exchange gives to each of its lanes. The arrays have an item for all 32.
void warps_answer(umsim_exchange_kind kind, uint32_t lanes, const uint64_t *bits,
                  const uint32_t *sources, uint64_t *answers);

#endif
