// One access of a whole warp. For each cohort among its lanes:
//
//   step     as steps.h has it for one thread
//   shape    how the lanes' addresses lie, which must all be within the site's region
//   mark     the bytes, unless a glance or a walk will do, or the warp has just made this access
//   count    the pages' bytes, and any visit that is new
//   move     the values
//
// It gives up wherever global.c or shared.c might have anything to say.
#ifndef SIM_GPU_LOCKSTEP_ACCESS_H
#define SIM_GPU_LOCKSTEP_ACCESS_H

#include "sim/gpu/lockstep/changes.h"
#include "sim/gpu/lockstep/glances.h"
#include "sim/gpu/lockstep/pages.h"
#include "sim/gpu/lockstep/walks.h"
#include "sim/gpu/polling.h"

// Gives the site its shape, and returns the first lane's offset.
SIM_INLINE size_t fit(access_form form, const access_site *site, uint32_t lanes, size_t base,
                      const int32_t *indices) {
  warp_shape *shape = site->shape;
  const int32_t first_index = indices[__builtin_ctz(lanes)];
  if (!shape_fits(shape, lanes, indices, first_index)) {
    if (!form.is_claimed && shape->walk.bytes > 0) walk_end(site);
    shape_find(shape, lanes, indices, form.bytes);
  }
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

SIM_INLINE bool is_atomic(access_kind kind) {
  return kind == ACCESS_UPDATE || kind == ACCESS_SIGNAL;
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
  if (form.is_global ||
      (form.is_claimed && !glance(site, ACCESS_READ, made.base + form.bytes, KEY_OF_SEVERAL)))
    mark_spot(form, site, made.base, made.lanes);
  if (form.is_global)
    count_lanes(form, site, when, made.base, lowest_lane(made.lanes),
                (unsigned)__builtin_popcount(made.lanes));
}

SIM_INLINE bool glance_at_shape(access_form form, access_site *site, size_t offset) {
  const warp_shape *shape = site->shape;
  return glance(
      site, form.kind, offset + (size_t)shape->end,
      shape->is_one_row ? key_of_lane(form, offset, shape->groups[0].first) : KEY_OF_SEVERAL);
}

SIM_INLINE bool needs_marks(access_form form, access_site *site, size_t offset) {
  if (!form.is_claimed && form.is_global && may_walk(site)) {
    walk_on(site, offset, form.bytes);
    return false;
  }
  if (!form.is_claimed) return form.is_global;
  return (form.is_global || !glance_at_shape(form, site, offset)) &&
         !is_repeated(form, site, offset);
}

// In global memory, the lanes are those of the warp's present cohort.
SIM_INLINE const char *see_plain(access_form form, access_site *site, warp_access made) {
  moment when = {warp_now->present, 0};
  if (form.is_global)
    when.step = cohort_take_step(warp_now->present, form.kind == ACCESS_WRITE, made.extra);
  if (!made.indices) {
    see_one_address(form, site, made, when);
    return NULL;
  }
  const size_t offset = fit(form, site, made.lanes, made.base, made.indices);
  const bool sees_changes = form.is_global && form.kind == ACCESS_WRITE && site->shadow;
  if (sees_changes && site->overwrites_others) {
    mark_contended(form, site, offset, (const char *)made.extra);
  } else {
    const bool marks = needs_marks(form, site, offset);
    if (sees_changes) see_changes(form, site, offset, (const char *)made.extra, marks);
    if (marks) mark_shape(form, site, offset);
  }
  if (form.is_global) count_shape(form, site, when, offset);
  if (form.kind == ACCESS_READ) return site_values(site, offset, form.bytes);
  shape_scatter(site->shape, site->start + offset, (const char *)made.extra, form.bytes);
  return NULL;
}

SIM_INLINE bool is_poll(access_form form, const access_site *site) {
  return form.kind == ACCESS_SIGNAL || site->facts.flags & UMSIM_SITE_USED;
}

// A poll might see nothing new, which polling.c must judge.
SIM_INLINE void see_atomic(access_form form, access_site *site, warp_access made, cohort *by) {
  require(!is_poll(form, site) || by->steps.is_loading || by->atomic_step != by->steps.step ||
          by->atomic_in != site->claimed_in);
  if (steps_go_is_over(&by->steps)) cohort_make_way(by);
  const moment when = {by, form.is_global ? cohort_take_step(by, true, 0) : 0};
  claims_order_atomic(cohort_order(by, lowest_lane(made.lanes)),
                      cohort_order(by, 31 - (unsigned)__builtin_clz(made.lanes)));
  const size_t offset = fit(form, site, by->lanes, made.base, made.indices);
  if (form.is_global) {
    const uint32_t fresh = mark_atomics(form, site, offset);
    if (fresh && form.kind == ACCESS_UPDATE && site->shadow)
      mark_changed(form, site, offset, fresh);
    count_shape(form, site, when, offset);
  } else if (!glance(site, form.kind, offset + (size_t)site->shape->end, key_of_family())) {
    mark_atomics(form, site, offset);
  }
  steps_await_loads(&by->steps);
  by->atomic_step = by->steps.step, by->atomic_in = site->claimed_in;
}

SIM_INLINE void count_atomics(access_form form, const access_site *site, unsigned count) {
  if (is_poll(form, site)) ledger.polls += count;
  require(ledger.polls < FEWEST_POLLS_TO_PARK);
  if (!site->last.global) return;
  site->last.global->uses[form.kind].owed_atomics += count;
  ledger.has_atomics = true;
}

SIM_INLINE const char *see(access_form form, access_site *site, warp_access made) {
  made.base -= site->start;
  require(made.base % form.bytes == 0);
  if (!form.is_global && form.is_claimed)
    ledger.shared_bytes += (unsigned)__builtin_popcount(made.lanes) * form.bytes;
  if (!is_atomic(form.kind)) return see_plain(form, site, made);
  claims_begin_atomic(made.extra);
  FOR_EACH_COHORT(each, made.lanes) see_atomic(form, site, made, each);
  count_atomics(form, site, (unsigned)__builtin_popcount(made.lanes));
  return NULL;
}

#endif
