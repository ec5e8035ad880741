// What a kernel's code for whole warps calls; see cc/pass/lockstep/. `lanes` are the active ones,
// and never none. An array has an item for each of the 32 lanes.
#ifndef SIM_GPU_LOCKSTEP_HOOKS_H
#define SIM_GPU_LOCKSTEP_HOOKS_H

#include <umsim/abi.h>

#include "sim/gpu/sites.h"

// accesses.c. A lane's address is `base + scale * indices[lane]`. A load has a bit of its own among
// those of its kernel, and returns where its values are. If all lanes ask for one address, the
// caller loads from there itself.
#define DECLARE_WARP_HOOKS(bytes)                                                                 \
  const void *umsim_warp_load_##bytes(access_site *site, uint32_t lanes, uintptr_t base,          \
                                      int64_t scale, const int32_t *indices, uint64_t bit);       \
  void umsim_warp_share_##bytes(access_site *site, uint32_t lanes, uintptr_t address,             \
                                uint64_t bit);                                                    \
  void umsim_warp_store_##bytes(access_site *site, uint32_t lanes, uintptr_t base, int64_t scale, \
                                const int32_t *indices, const void *values);
FOR_EACH_USUAL_SIZE(DECLARE_WARP_HOOKS)

// The caller then makes the atomics, lane by lane. Those of one `family` give the same result in
// any order; 0 is none.
void umsim_warp_atomic_4(access_site *site, uint32_t lanes, uintptr_t base, int64_t scale,
                         const int32_t *indices, uintptr_t family);
void umsim_warp_atomic_8(access_site *site, uint32_t lanes, uintptr_t base, int64_t scale,
                         const int32_t *indices, uintptr_t family);

// lockstep.c. They stand for umsim_barrier, umsim_exchange and umsim_count.
unsigned umsim_warp_barrier(const umsim_site *site, uint32_t lanes, unsigned agreeing);
const uint64_t *umsim_warp_exchange(uint32_t lanes, umsim_exchange_kind kind, uint32_t mask,
                                    const uint64_t *bits, const uint32_t *sources);
void umsim_warp_count_runs(uint64_t *runs, size_t blocks, size_t index, uint32_t lanes);

// For a loop that goes round while the watchdog is ticking.
void umsim_warp_takes_long(void);

#endif
