// Marks the cells of global memory whose values a warp changes. A later block may read what a store
// has left as it was; see races/cell.c.
#ifndef SIM_GPU_LOCKSTEP_CHANGES_H
#define SIM_GPU_LOCKSTEP_CHANGES_H

#include "sim/gpu/lockstep/marks.h"

// Bit 0 is for `cell`.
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
    size_t first = 0;  // of the chunk whose cells are being gathered
    uint64_t cells = 0;
    FOR_EACH_LANE(lane, lanes & group->lanes) {
      const size_t cell = (offset + shape_place(site->shape, lane)) / form.bytes;
      if (cell - first >= CHUNK_CELLS) {
        mark_cells_changed(site->shadow, first, cells);
        first = cell - cell % CHUNK_CELLS, cells = 0;
      }
      cells |= 1U << (cell - first);
    }
    mark_cells_changed(site->shadow, first, cells);
  }
}

static inline uint32_t unwritten_lanes(const access_site *site, size_t offset, uint32_t lanes,
                                       size_t bytes) {
  uint32_t found = 0;
  FOR_EACH_LANE(lane, lanes) {
    const size_t at = offset + shape_place(site->shape, lane);
    found |= (uint32_t) !(site->written[at / WORD_BYTES] & element_mask(at, bytes)) << lane;
  }
  return found;
}

SIM_INLINE uint32_t changing_lanes(access_form form, const access_site *site, size_t offset,
                                   const char *values, uint32_t among, bool is_first) {
  const uint32_t same =
      among & ~lanes_that_differ(site_values(site, offset, form.bytes), values, form.bytes);
  const bool may_be_unwritten = is_first && site->written && same;
  return (among ^ same) | (may_be_unwritten ? unwritten_lanes(site, offset, same, form.bytes) : 0);
}

SIM_INLINE void see_changes(access_form form, const access_site *site, size_t offset,
                            const char *values, bool is_first) {
  warp_shape *shape = site->shape;
  const uint32_t unchanged = shape->lanes & ~shape->proved.changed;
  if (!unchanged) return;
  const uint32_t changing = changing_lanes(form, site, offset, values, unchanged, is_first);
  mark_changed(form, site, offset, changing);
  shape->proved.changed |= changing;
}

// For a site whose threads are known to store over each other, as when many raise one flag.
SIM_INLINE void mark_contended(access_form form, const access_site *site, size_t offset,
                               const char *values) {
  const uint32_t lanes = site->shape->lanes;
  const uint32_t changing = changing_lanes(form, site, offset, values, lanes, true);
  mark_changed(form, site, offset, changing);
  const lane_group *first = site->shape->groups;  // of lanes that are alike, one stands for all
  const uint32_t alike = first->kind == GROUP_SPOT ? first->lanes & ~changing : 0;
  FOR_EACH_LANE(lane, lanes ^ (alike & (alike - 1))) {
    const size_t at = offset + shape_place(site->shape, lane), word = at / WORD_BYTES;
    if (changing >> lane & 1) {
      mark_spot(form, site, at, 1U << lane);
      continue;
    }
    claim_restate(claim_on(site, word), element_mask(at, form.bytes), site->follows_own_read);
    mark_touched(form, site, word, element_mask(at, form.bytes));
  }
}

#endif
