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
  uint64_t last_burst = of->loads & bit ? of->loads_burst : 0;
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
  for (cells <<= cell % CHUNK_CELLS; cells; cells >>= CHUNK_CELLS, each++) {
    if (!((uint16_t)cells & ~each->changed)) continue;
    ledger_save(each);
    each->changed |= (uint16_t)cells;
  }
}

SIM_INLINE void mark_changed(access_form form, const access_site *site, size_t offset,
                             uint32_t lanes) {
  require(form.bytes == 1U << site->shadow->shift);
  FOR_EACH_GROUP(group, site->shape) {
    if (group->kind != GROUP_SCATTERED) {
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

// Returns the memory itself if the lanes' values lie there as in an array. `is_alone` says that the
// shape has all the lanes of the access.
SIM_INLINE const char *load(access_form form, const access_site *site, size_t offset,
                            bool is_alone) {
  const warp_shape *shape = site->shape;
  const size_t row = offset - shape->groups[0].first * form.bytes;
  if (is_alone && shape->groups[0].lanes == shape->lanes && shape->groups[0].kind <= GROUP_GAPPED &&
      row <= offset && row + SIM_WARP_SIZE * form.bytes <= site->lockstep_room)
    return (const char *)(site->start + row);
  shape_gather(shape, site->start + offset, loaded, form.bytes, is_alone);
  return loaded;
}

SIM_INLINE void see_changes(access_form form, const access_site *site, size_t offset,
                            const char *values) {
  warp_shape *shape = site->shape;
  const uint32_t unchanged = shape->lanes & ~shape->proved.changed;
  if (!unchanged) return;
  uint32_t changing =
      unchanged & lanes_that_differ(load(form, site, offset, true), values, form.bytes);
  if (site->written && changing != unchanged)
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
  require(start < site->lockstep_room &&
          (size_t)(shape->end - shape->start) <= site->lockstep_room - start);
  return offset;
}

SIM_INLINE bool is_repeated(access_form form, const access_site *site, size_t offset) {
  warp_shape *shape = site->shape;
  const uint64_t maker = claims_maker();
  if (shape->proved.offset == offset && shape->proved.maker == maker &&
      (form.kind == ACCESS_READ || claims_may_follow_read(site)))
    return true;
  shape->proved.offset = offset, shape->proved.maker = maker, shape->proved.changed = 0;
  return false;
}

// `indices` is NULL if all lanes load from `base`, and `stored` is NULL for any load.
typedef struct {
  uint32_t lanes;
  size_t base;  // as an offset
  const int32_t *indices;
  const char *stored;
  uint64_t bit;
} warp_access;

SIM_INLINE const char *see_lanes(access_form form, access_site *site, warp_access made,
                                 uint32_t lanes, moment when) {
  if (!made.indices) {
    require(made.base < site->lockstep_room);
    if (form.is_global || (form.is_claimed && !claims_allow_glance(site, made.base + form.bytes)))
      mark_spot(form, site, made.base, lanes);
    if (form.is_global)
      count_lanes(form, site, when, made.base, lowest_lane(lanes),
                  (unsigned)__builtin_popcount(lanes));
    return NULL;
  }
  const size_t offset = fit(form, site, lanes, made.base, made.indices);
  const bool is_glance =
      !form.is_global && form.kind == ACCESS_READ &&
      (!form.is_claimed || claims_allow_glance(site, offset + (size_t)site->shape->end));
  const bool needs_marks = !is_glance && !is_repeated(form, site, offset);
  if (form.is_global && form.kind == ACCESS_WRITE && site->shadow)
    see_changes(form, site, offset, made.stored);
  if (needs_marks) mark_shape(form, site, offset);
  if (form.is_global) count_shape(form, site, when, offset);
  if (form.kind == ACCESS_READ) return load(form, site, offset, lanes == made.lanes);
  shape_scatter(site->shape, site->start + offset, made.stored, form.bytes);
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

SIM_INLINE const char *see(access_form form, access_site *site, warp_access made) {
  const char *values = NULL;
  if (!form.is_global && form.is_claimed) {
    ledger.shared_bytes += (unsigned)__builtin_popcount(made.lanes) * form.bytes;
    if (form.kind != ACCESS_READ) claims_end_glances(site->claimed_in);
  }
  if (!form.is_global && form.kind != ACCESS_UPDATE)
    return see_lanes(form, site, made, made.lanes, (moment){0});
  FOR_EACH_COHORT(each, made.lanes) {
    if (form.kind == ACCESS_UPDATE)
      see_atomic(form, site, made, each);
    else
      values = see_lanes(form, site, made, each->lanes,
                         (moment){each, take_step(each, form.kind == ACCESS_WRITE, made.bit)});
  }
  return values;
}

// Hooks -------------------------------------------------------------------------------------------

// Only a site that some thread has been through in this launch is known to be harmless.
static void prepare(access_site *site, access_kind kind, size_t bytes, int64_t scale) {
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
  require(site->claimed_in || kind == ACCESS_READ);
  if (site->claimed_in) claims_open(site->claimed_in);
  if (!site->shape) site->shape = sim_duplicate(&(warp_shape){.scale = scale}, sizeof(warp_shape));
  site->lockstep_room = site->elements * bytes;
}

SIM_INLINE const char *dispatch(access_kind kind, unsigned bytes, access_site *site, int64_t scale,
                                warp_access made) {
  if (__builtin_expect(site->lockstep_room == 0, 0)) prepare(site, kind, bytes, scale);
  made.base -= site->start;
  require(made.base % bytes == 0);
  const bool is_claimed = kind != ACCESS_READ || site->claimed_in;
  if (site->last.global)
    return is_claimed ? see((access_form){kind, bytes, true, true}, site, made)
                      : see((access_form){kind, bytes, true, false}, site, made);
  return see((access_form){kind, bytes, false, is_claimed}, site, made);
}

static void count_atomics(const access_site *site, uint32_t lanes) {
  const unsigned count = (unsigned)__builtin_popcount(lanes);
  if (site->facts.flags & UMSIM_SITE_USED) ledger.used_atomics += count;
  require(ledger.used_atomics < FEWEST_POLLS_TO_PARK);
  if (!site->last.global) return;
  uint64_t *atomics = &site->last.global->uses[ACCESS_UPDATE].atomics;
  ledger_save(atomics);
  *atomics += count;
}

// A set for each size, so that the compiler can fold the size away.
#define WARP_HOOKS(bytes)                                                                         \
  const void *umsim_warp_load_##bytes(access_site *site, uint32_t lanes, uintptr_t base,          \
                                      int64_t scale, const int32_t *indices, uint64_t bit) {      \
    if (!indices) __builtin_unreachable();                                                        \
    return dispatch(ACCESS_READ, bytes, site, scale,                                              \
                    (warp_access){lanes, base, indices, NULL, bit});                              \
  }                                                                                               \
  void umsim_warp_share_##bytes(access_site *site, uint32_t lanes, uintptr_t address,             \
                                uint64_t bit) {                                                   \
    dispatch(ACCESS_READ, bytes, site, 0, (warp_access){lanes, address, NULL, NULL, bit});        \
  }                                                                                               \
  void umsim_warp_store_##bytes(access_site *site, uint32_t lanes, uintptr_t base, int64_t scale, \
                                const int32_t *indices, const void *values) {                     \
    if (!indices) __builtin_unreachable();                                                        \
    dispatch(ACCESS_WRITE, bytes, site, scale, (warp_access){lanes, base, indices, values, 0});   \
  }
FOR_EACH_USUAL_SIZE(WARP_HOOKS)

#define ATOMIC_HOOK(bytes)                                                                         \
  void umsim_warp_atomic_##bytes(access_site *site, uint32_t lanes, uintptr_t base, int64_t scale, \
                                 const int32_t *indices, uintptr_t family) {                       \
    claims_begin_atomic(family);                                                                   \
    dispatch(ACCESS_UPDATE, bytes, site, scale, (warp_access){lanes, base, indices, NULL, 0});     \
    count_atomics(site, lanes);                                                                    \
  }
ATOMIC_HOOK(4)
ATOMIC_HOOK(8)
