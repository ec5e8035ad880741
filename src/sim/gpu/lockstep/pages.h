// Counts a warp's access in the pages that its lanes touch.
#ifndef SIM_GPU_LOCKSTEP_PAGES_H
#define SIM_GPU_LOCKSTEP_PAGES_H

#include "sim/gpu/lockstep/marks.h"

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
static inline void count_across_pages(access_form form, access_site *site, moment when,
                                      size_t offset, uint32_t lanes) {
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

// The lanes, active or not, whose places lie in the page of `at`, or 4 GiB from it.
SIM_INLINE uint32_t lanes_in_page(const warp_shape *shape, size_t offset, size_t at) {
  uint32_t lanes = 0;
  FOR_EACH_OCTET(first) {
    const octet places = OCTET_AT(shape->apart, first) * (uint32_t)shape->scale + (uint32_t)offset;
    lanes |= OCTET_BITS((places ^ (uint32_t)at) / PAGING_PAGE_BYTES == 0) << first;
  }
  return lanes;
}

static inline void count_in_two_pages(access_form form, access_site *site, moment when,
                                      size_t offset, uint32_t lanes) {
  while (lanes) {
    const size_t at = offset + shape_place(site->shape, lowest_lane(lanes));
    const uint32_t together = lanes & lanes_in_page(site->shape, offset, at);
    count_lanes(form, site, when, at, lowest_lane(lanes), (unsigned)__builtin_popcount(together));
    lanes ^= together;
  }
}

SIM_INLINE void count_shape(access_form form, access_site *site, moment when, size_t offset) {
  const warp_shape *shape = site->shape;
  FOR_EACH_GROUP(group, shape) {
    if (lie_in_one_page(offset, group->start, group->end))
      count_lanes(form, site, when, offset + shape_place(shape, group->first), group->first,
                  group->count);
    else if ((size_t)(group->end - group->start) <= PAGING_PAGE_BYTES)
      count_in_two_pages(form, site, when, offset, group->lanes);
    else
      count_across_pages(form, site, when, offset, group->lanes);
  }
}

#endif
