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

#endif
