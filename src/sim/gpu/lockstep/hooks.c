// Chooses, for each site, the copy of access.h that has just what its accesses need.
#include "sim/gpu/lockstep/hooks.h"

#include "sim/base/mode.h"
#include "sim/gpu/lockstep/access.h"
#include "sim/gpu/shared.h"

static const void *see_each_cohort(access_site *site, uint32_t lanes, uintptr_t base,
                                   const int32_t *indices, uint64_t extra) {
  static _Alignas(64) char joined[sizeof gathered];
  const size_t bytes = 1U << site->size_shift;
  FOR_EACH_COHORT(each, lanes) {
    warp_now->present = each;
    const char *values = site->warp_hook(site, each->lanes, base, indices, extra);
    if (each->lanes == lanes) return values;
    if (values && bytes == 4) lanes_copy((uintptr_t)joined, (uintptr_t)values, each->lanes, 4);
    FOR_EACH_LANE(lane, values && bytes != 4 ? each->lanes : 0)
      for (size_t byte = lane * bytes; byte < (lane + 1) * bytes; byte++)
        joined[byte] = values[byte];
  }
  return joined;
}

// Each form of access has a hook of its own, from which the compiler drops what the others need.
#define HOOK(name, kind, bytes, has_indices, is_global, is_claimed)           \
  static const void *name(access_site *site, uint32_t lanes, uintptr_t base,  \
                          const int32_t *indices, uint64_t extra) {           \
    if ((indices != NULL) != (has_indices)) __builtin_unreachable();          \
    if ((is_global) && !is_atomic(kind) && warp_now->present->lanes != lanes) \
      return see_each_cohort(site, lanes, base, indices, extra);              \
    return see((access_form){kind, bytes, is_global, is_claimed}, site,       \
               (warp_access){lanes, base, indices, extra});                   \
  }

// By memory: shared or constant; global, and stored to by the kernel; global, and only read.
#define STORING_HOOKS(name, kind, bytes)            \
  HOOK(name##_near, kind, bytes, true, false, true) \
  HOOK(name##_claimed, kind, bytes, true, true, true)
#define LOADING_HOOKS(name, bytes, has_indices)                               \
  HOOK(name##_near, ACCESS_READ, bytes, has_indices, false, site->claimed_in) \
  HOOK(name##_claimed, ACCESS_READ, bytes, has_indices, true, true)           \
  HOOK(name##_unclaimed, ACCESS_READ, bytes, has_indices, true, false)
#define HOOKS_OF_SIZE(bytes) \
  LOADING_HOOKS(load_##bytes, bytes, true) STORING_HOOKS(store_##bytes, ACCESS_WRITE, bytes)
FOR_EACH_USUAL_SIZE(HOOKS_OF_SIZE)
LOADING_HOOKS(load_one, 1U << site->size_shift, false)
STORING_HOOKS(update, ACCESS_UPDATE, 1U << site->size_shift)
HOOK(exchange_claimed, ACCESS_SIGNAL, 1U << site->size_shift, true, true, true)

static warp_hook *hook_for(const access_site *site, access_kind kind, bool has_indices) {
#define LOADS_OF_SIZE(bytes) \
  {load_##bytes##_near, load_##bytes##_claimed, load_##bytes##_unclaimed},
#define STORES_OF_SIZE(bytes) {store_##bytes##_near, store_##bytes##_claimed},
  static warp_hook *const LOADS[][3] = {FOR_EACH_USUAL_SIZE(LOADS_OF_SIZE)};
  static warp_hook *const STORES[][2] = {FOR_EACH_USUAL_SIZE(STORES_OF_SIZE)};
  static warp_hook *const LOADS_OF_ONE[] = {load_one_near, load_one_claimed, load_one_unclaimed};
  const size_t memory = !site->last.global ? 0 : site->claimed_in ? 1 : 2;
  if (kind == ACCESS_READ)
    return has_indices ? LOADS[site->size_shift][memory] : LOADS_OF_ONE[memory];
  require(site->claimed_in);
  if (kind == ACCESS_WRITE) return STORES[site->size_shift][site->last.global != NULL];
  if (kind == ACCESS_UPDATE) return site->last.global ? update_claimed : update_near;
  require(site->last.global);  // in shared memory, an exchange is a fence too
  return exchange_claimed;
}

// Only a site that some thread has been through in this launch is known to be harmless.
void umsim_choose_warp_hook(access_site *site, access_kind kind, size_t bytes, int64_t scale) {
  ENTER_SIMULATOR;
  operand *global = site->last.global;
  require(site->last.range.end != 0 && !(global && global->cells.missed_reads));
  site->claimed_in = NULL;
  if (global) {
    global_arm(site, kind, bytes);
    if (global->is_stored_to) site->claimed_in = &global->cells;
  } else if (site->last.shared) {
    shared_arm(site, bytes);
    site->claimed_in = &site->last.shared->cells;
  } else {
    site_arm(site, bytes, PATH_NOTHING);
  }
  if (site->claimed_in) claims_open(site->claimed_in);
  if (!site->shape && scale)
    site->shape = sim_duplicate(&(warp_shape){.scale = scale}, sizeof(warp_shape));
  site->room = site->elements * bytes;
  site->size_shift = (uint8_t)__builtin_ctzll(bytes);
  site->warp_hook = hook_for(site, kind, scale != 0);
}
