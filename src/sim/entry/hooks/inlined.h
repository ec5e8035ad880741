// What umcc's pass has a program call, besides the functions of umsim/abi.h. The file of
// src/cc/pass that is named beside each shows the call.
#ifndef SIM_ENTRY_HOOKS_INLINED_H
#define SIM_ENTRY_HOOKS_INLINED_H

#include <umsim/abi.h>

#include "sim/gpu/sites.h"
#include "sim/memory/host_access.h"
#include "sim/order/slots.h"

// Inlined, from inlined.c -------------------------------------------------------------------------

// gpu_accesses.c. These are for 1, 2, 4, 8 or 16 bytes.
void umsim_load(access_site *site, const void *address, size_t bytes, size_t alignment,
                int is_swept);
void umsim_store(access_site *site, const void *address, size_t bytes, size_t alignment,
                 int is_swept, const void *stored);

// sweeps.c: the turns after this one, for a counter that is `distance` short of its limit.
int64_t umsim_further_turns(int64_t distance, int64_t stride, int reaches_limit);

// rounds.c
void *umsim_frame(void);
unsigned umsim_resume_point(void);
unsigned umsim_barrier_result(void);

// avoided_barriers.c
void umsim_avoid_barrier(const umsim_site *barrier, int avoids);

// unset_locals.c, local_bounds.c and arithmetic.c
void umsim_require(umsim_site *site, int holds, umsim_requirement kind, const char *name,
                   int64_t offset, size_t bytes);

// weights.c
void umsim_count(uint64_t *runs);

// call_paths.c
unsigned umsim_path_depth(void);
void umsim_path_put(unsigned index, uint32_t number);

// lockstep/
unsigned umsim_source_of_lane(int own, umsim_shuffle_mode mode, unsigned offset, unsigned limits);
const void *umsim_warp_access(access_site *site, access_kind kind, size_t bytes, uint32_t lanes,
                              uintptr_t base, int64_t scale, const int32_t *indices,
                              uint64_t extra);
void umsim_warp_require(uint32_t failing_lanes);
void umsim_warp_count(uint64_t *runs, uint32_t lanes);
void umsim_warp_goes_round(void);

// host_accesses.c
void umsim_host_spend(int64_t cost, int looks);
void umsim_host_owe(int64_t *owed, int64_t cost, int looks);
void umsim_host_settle(int64_t *owed);
void umsim_host_access_inline(int64_t *owed, host_slot *slot, const void *address, size_t bytes,
                              unsigned lanes, access_kind kind);

// Called ------------------------------------------------------------------------------------------

// gpu_accesses.c
void umsim_gpu_access(umsim_site *site, const void *address, size_t bytes, access_kind kind,
                      size_t alignment, const void *stored);
#define DECLARE_HOOKS(bytes)                                                         \
  void umsim_load_##bytes(access_site *site, const void *address, size_t alignment); \
  void umsim_store_##bytes(access_site *site, const void *address, size_t alignment, \
                           const void *stored);
FOR_EACH_USUAL_SIZE(DECLARE_HOOKS)
void umsim_check_callee(umsim_site *site, const void *code);

// library_calls.c
int umsim_printf(umsim_site *site, const char *format, const char *kinds, const uint64_t *values);
void *umsim_malloc(umsim_site *site, size_t bytes);
void umsim_free(umsim_site *site, void *memory);

// host_accesses.c
void umsim_host_access(host_slot *slot, const void *address, size_t bytes, unsigned lanes,
                       access_kind kind);
void umsim_host_take_turns(void);

// host_arrays.c
void umsim_host_array(const void *start, size_t bytes);

#endif
