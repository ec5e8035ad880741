// What a kernel's code for whole warps calls; see cc/pass/lockstep/. `lanes` are the active ones,
// and never none. An array has an item for each of the 32 lanes.
#ifndef SIM_GPU_LOCKSTEP_HOOKS_H
#define SIM_GPU_LOCKSTEP_HOOKS_H

#include <umsim/abi.h>

#include "sim/gpu/sites.h"

// hooks.c: gives the site its warp_hook, for which a lane's address is
// `base + scale * indices[lane]`.
//
//   a load      has a bit of its own among its kernel's, and gets where its values are. With a
//               scale of 0 it has no indices, and the caller loads the one value itself.
//   a store     is made by the hook.
//   an atomic   is made by the caller, lane by lane. Those of one family give the same result
//               in any order; 0 is none.
void umsim_choose_warp_hook(access_site *site, access_kind kind, size_t bytes, int64_t scale);

// lockstep.c. They stand for umsim_barrier, umsim_exchange and umsim_count.
unsigned umsim_warp_barrier(const umsim_site *site, uint32_t lanes, unsigned agreeing);
const uint64_t *umsim_warp_exchange(uint32_t lanes, umsim_exchange_kind kind, const uint64_t *bits,
                                    const uint32_t *sources);
void umsim_warp_count_runs(uint64_t *runs, uint32_t lanes);

// For a loop that goes round while the watchdog is ticking.
void umsim_warp_takes_long(void);

#endif
