// One access of a whole warp. For each cohort among its lanes:
//
//   step     as steps.h has it for one thread
//   shape    how the lanes' addresses lie, which must all be within the site's region
//   mark     the bytes, unless the warp has just made this very access
//   count    the pages' bytes, and any visit that is new
//   move     the values
//
// It gives up wherever global.c or shared.c might have anything to say.
#include "sim/base/mode.h"
#include "sim/gpu/lockstep/hooks.h"
#include "sim/gpu/lockstep/marks.h"
#include "sim/gpu/polling.h"
#include "sim/gpu/shared.h"

static _Alignas(64) char loaded[SIM_WARP_SIZE * 16];

// Steps -------------------------------------------------------------------------------------------

// Returns the step of the access. `bit` is a load's.
SIM_INLINE uint64_t take_step(cohort *of, bool stores, uint64_t bit) {
  uint64_t last_burst = !stores && of->loads & bit ? of->loads_burst : 0;
  if (steps_end_go(&of->steps, last_burst, stores)) cohort_make_way(of);
  const uint64_t step = steps_next(&of->steps, last_burst, stores);
  steps_take(&of->steps, &last_burst, stores);
  if (stores) return step;
  of->loads = (of->loads_burst == last_burst ? of->loads : 0) | bit;
  of->loads_burst = last_burst;
  return step;
}

// Pages -------------------------------------------------------------------------------------------

typedef struct {
  const cohort *by;
  uint64_t step;
} moment;

// For lanes within one page. The offset is that of the first, `lane`.
SIM_INLINE void count_lanes(access_form form, access_site *site, moment when, size_t offset,
                            unsigned lane, unsigned count) {
  page_touches *page = &site->pages[offset / PAGING_PAGE_BYTES];
  if (__builtin_expect(!touches_cover(page, when.step), 0))
    ledger_visit(site, form.kind, offset, when.step, cohort_order(when.by, lane));
  ledger_count_bytes(page, count * form.bytes);
}

SIM_INLINE bool lie_in_one_page(size_t offset, ptrdiff_t start, ptrdiff_t end) {
  return ((offset + (size_t)start) ^ (offset + (size_t)end - 1)) < PAGING_PAGE_BYTES;
}

// Lanes that follow each other in one page are counted together.
static void count_across_pages(access_form form, access_site *site, moment when, size_t offset,
                               uint32_t lanes) {
  size_t start = offset + shape_place(site->shape, lowest_lane(lanes));
  unsigned first = lowest_lane(lanes), count = 0;
  FOR_EACH_LANE(lane, lanes) {
    const size_t at = offset + shape_place(site->shape, lane);
    if ((at ^ start) >= PAGING_PAGE_BYTES) {
      count_lanes(form, site, when, start, first, count);
      start = at, first = lane, count = 0;
    }
    count++;
  }
  count_lanes(form, site, when, start, first, count);
}

SIM_INLINE void count_shape(access_form form, access_site *site, moment when, size_t offset) {
  const warp_shape *shape = site->shape;
  FOR_EACH_GROUP(group, shape) {
    if (lie_in_one_page(offset, group->start, group->end))
      count_lanes(form, site, when, offset + shape_place(shape, group->first), group->first,
                  group->count);
    else
      count_across_pages(form, site, when, offset, group->lanes);
  }
}

// Changes -----------------------------------------------------------------------------------------

// Later blocks may read what a store has left as it was; see races/cell.c. Bit 0 is for `cell`.
SIM_INLINE void mark_cells_changed(const shadow *in, size_t cell, uint64_t cells) {
  chunk *each = &in->chunks[cell / CHUNK_CELLS];
  for (cells <<= cell % CHUNK_CELLS; cells; cells >>= CHUNK_CELLS, each++)
    LEDGER_SET(each->changed, cells);
}

SIM_INLINE void mark_changed(access_form form, const access_site *site, size_t offset,
                             uint32_t lanes) {
  require(form.bytes == 1U << site->shadow->shift);
  FOR_EACH_GROUP(group, site->shape) {
    if (group->kind <= GROUP_SPOT) {
      const uint32_t own = (lanes & group->lanes) >> group->first;
      mark_cells_changed(site->shadow, (offset + (size_t)group->start) / form.bytes,
                         group->kind == GROUP_SPOT ? own != 0 : own);
      continue;
    }
    FOR_EACH_LANE(lane, lanes & group->lanes)
    mark_cells_changed(site->shadow, (offset + shape_place(site->shape, lane)) / form.bytes, 1);
  }
}

static uint32_t unwritten_lanes(const access_site *site, size_t offset, uint32_t lanes,
                                size_t bytes) {
  uint32_t found = 0;
  FOR_EACH_LANE(lane, lanes) {
    const size_t at = offset + shape_place(site->shape, lane);
    found |= (uint32_t) !(site->written[at / WORD_BYTES] & element_mask(at, bytes)) << lane;
  }
  return found;
}

// Values ------------------------------------------------------------------------------------------

// Returns the memory itself if the lanes' values lie there as in an array.
SIM_INLINE const char *load(access_form form, const access_site *site, size_t offset) {
  const warp_shape *shape = site->shape;
  const size_t row = offset - shape->groups[0].first * form.bytes;
  if (shape->is_one_row && row <= offset && row + SIM_WARP_SIZE * form.bytes <= site->room)
    return (const char *)(site->start + row);
  shape_gather(shape, site->start + offset, loaded, form.bytes);
  return loaded;
}

SIM_INLINE void see_changes(access_form form, const access_site *site, size_t offset,
                            const char *values, bool is_first) {
  warp_shape *shape = site->shape;
  const uint32_t unchanged = shape->lanes & ~shape->proved.changed;
  if (!unchanged) return;
  uint32_t changing = unchanged & lanes_that_differ(load(form, site, offset), values, form.bytes);
  if (is_first && site->written && changing != unchanged)
    changing |= unwritten_lanes(site, offset, unchanged ^ changing, form.bytes);
  mark_changed(form, site, offset, changing);
  shape->proved.changed |= changing;
}

// An access ---------------------------------------------------------------------------------------

// Gives the site its shape, and returns the first lane's offset.
SIM_INLINE size_t fit(access_form form, const access_site *site, uint32_t lanes, size_t base,
                      const int32_t *indices) {
  warp_shape *shape = site->shape;
  const int32_t first_index = indices[__builtin_ctz(lanes)];
  if (!shape_fits(shape, lanes, indices, first_index))
    shape_find(shape, lanes, indices, form.bytes);
  const size_t offset = base + (size_t)(shape->scale * first_index),
               start = offset + (size_t)shape->start;
  require(start < site->room && (size_t)(shape->end - shape->start) <= site->room - start);
  return offset;
}

SIM_INLINE bool is_repeated(access_form form, const access_site *site, size_t offset) {
  warp_shape *shape = site->shape;
  if (shape->proved.offset == offset && shape->proved.spell == claims.spell &&
      (form.kind == ACCESS_READ || claims_may_follow_read(site)))
    return true;
  shape->proved.offset = offset, shape->proved.spell = claims.spell, shape->proved.changed = 0;
  return false;
}

// The arguments of a warp_hook, but that the base becomes an offset.
typedef struct {
  uint32_t lanes;
  size_t base;
  const int32_t *indices;
  uint64_t extra;
} warp_access;

SIM_INLINE void see_one_address(access_form form, access_site *site, warp_access made,
                                moment when) {
  require(made.base < site->room);
  if (form.is_global || (form.is_claimed && !claims_allow_glance(site, made.base + form.bytes)))
    mark_spot(form, site, made.base, made.lanes);
  if (form.is_global)
    count_lanes(form, site, when, made.base, lowest_lane(made.lanes),
                (unsigned)__builtin_popcount(made.lanes));
}

SIM_INLINE bool needs_marks(access_form form, access_site *site, size_t offset) {
  if (!form.is_claimed)
    return form.is_global && !(site->shape->is_scattered && is_repeated(form, site, offset));
  if (!form.is_global && form.kind == ACCESS_READ &&
      claims_allow_glance(site, offset + (size_t)site->shape->end))
    return false;
  return !is_repeated(form, site, offset);
}

// In global memory, the lanes are those of the warp's present cohort.
SIM_INLINE const char *see_plain(access_form form, access_site *site, warp_access made) {
  moment when = {warp_now->present, 0};
  if (form.is_global)
    when.step = take_step(warp_now->present, form.kind == ACCESS_WRITE, made.extra);
  if (!made.indices) {
    see_one_address(form, site, made, when);
    return NULL;
  }
  const size_t offset = fit(form, site, made.lanes, made.base, made.indices);
  const bool marks = needs_marks(form, site, offset);
  if (form.is_global && form.kind == ACCESS_WRITE && site->shadow)
    see_changes(form, site, offset, (const char *)made.extra, marks);
  if (marks) mark_shape(form, site, offset);
  if (form.is_global) count_shape(form, site, when, offset);
  if (form.kind == ACCESS_READ) return load(form, site, offset);
  shape_scatter(site->shape, site->start + offset, (const char *)made.extra, form.bytes);
  return NULL;
}

// One whose result is used might be a poll that sees nothing new, which polling.c must judge.
SIM_INLINE void see_atomic(access_form form, access_site *site, warp_access made, cohort *by) {
  require(!(site->facts.flags & UMSIM_SITE_USED) || by->steps.is_loading ||
          by->atomic_step != by->steps.step || by->atomic_in != site->claimed_in);
  if (steps_go_is_over(&by->steps)) cohort_make_way(by);
  const moment when = {by, form.is_global ? take_step(by, true, 0) : 0};
  claims_order_atomic(cohort_order(by, lowest_lane(made.lanes)),
                      cohort_order(by, 31 - (unsigned)__builtin_clz(made.lanes)));
  const size_t offset = fit(form, site, by->lanes, made.base, made.indices);
  mark_shape(form, site, offset);
  if (form.is_global) count_shape(form, site, when, offset);
  if (form.is_global && site->shadow) mark_changed(form, site, offset, by->lanes);
  steps_await_loads(&by->steps);
  by->atomic_step = by->steps.step, by->atomic_in = site->claimed_in;
}

static void count_atomics(const access_site *site, unsigned count) {
  if (site->facts.flags & UMSIM_SITE_USED) ledger.used_atomics += count;
  require(ledger.used_atomics < FEWEST_POLLS_TO_PARK);
  if (!site->last.global) return;
  site->last.global->owed_atomics += count;
  ledger.has_atomics = true;
}

SIM_INLINE const char *see(access_form form, access_site *site, warp_access made) {
  made.base -= site->start;
  require(made.base % form.bytes == 0);
  if (!form.is_global && form.is_claimed) {
    ledger.shared_bytes += (unsigned)__builtin_popcount(made.lanes) * form.bytes;
    if (form.kind != ACCESS_READ) claims_end_glances(site->claimed_in);
  }
  if (form.kind != ACCESS_UPDATE) return see_plain(form, site, made);
  claims_begin_atomic(made.extra);
  FOR_EACH_COHORT(each, made.lanes) see_atomic(form, site, made, each);
  count_atomics(site, (unsigned)__builtin_popcount(made.lanes));
  return NULL;
}

// Hooks -------------------------------------------------------------------------------------------

static const void *see_each_cohort(access_site *site, uint32_t lanes, uintptr_t base,
                                   const int32_t *indices, uint64_t extra) {
  static _Alignas(64) char joined[sizeof loaded];
  const size_t bytes = 1U << site->size_shift;
  FOR_EACH_COHORT(each, lanes) {
    warp_now->present = each;
    const char *values = site->warp_hook(site, each->lanes, base, indices, extra);
    if (each->lanes == lanes) return values;
    if (values && bytes == 4) lanes_copy((uintptr_t)joined, (uintptr_t)values, each->lanes, 4);
    FOR_EACH_LANE(lane, values && bytes != 4 ? each->lanes : 0)
    for (size_t byte = lane * bytes; byte < (lane + 1) * bytes; byte++) joined[byte] = values[byte];
  }
  return joined;
}

// Each form of access has a hook of its own, from which the compiler drops what the others need.
#define HOOK(name, kind, bytes, has_indices, is_global, is_claimed)                  \
  static const void *name(access_site *site, uint32_t lanes, uintptr_t base,         \
                          const int32_t *indices, uint64_t extra) {                  \
    if ((indices != NULL) != (has_indices)) __builtin_unreachable();                 \
    if ((is_global) && (kind) != ACCESS_UPDATE && warp_now->present->lanes != lanes) \
      return see_each_cohort(site, lanes, base, indices, extra);                     \
    return see((access_form){kind, bytes, is_global, is_claimed}, site,              \
               (warp_access){lanes, base, indices, extra});                          \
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
  return site->last.global ? update_claimed : update_near;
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
