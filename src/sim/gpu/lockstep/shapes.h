// How the addresses of a warp's access lie to each other.
#ifndef SIM_GPU_LOCKSTEP_SHAPES_H
#define SIM_GPU_LOCKSTEP_SHAPES_H

#include "sim/gpu/lockstep/vectors.h"
#include "sim/gpu/lockstep/warp.h"
#include "sim/memory/byte_set.h"

typedef enum {
  GROUP_ROW,       // neighbouring lanes with neighbouring elements
  GROUP_GAPPED,    // a row that some lanes take no part in
  GROUP_SPOT,      // they all have one element
  GROUP_STRIDED,   // their elements are evenly spaced, a few to a word
  GROUP_SCATTERED  // all the rest
} group_kind;

// Below, a place is in bytes from the address of the access's first lane.
typedef struct {
  group_kind kind;
  uint32_t lanes;
  unsigned first, count;  // of those
  unsigned stride;        // from one lane to the next
  uint64_t comb;  // of a strided one: the bytes of all its elements in a word that begins with one
  ptrdiff_t start, end;  // places
} lane_group;

enum { MOST_GROUPS = 9 };

typedef struct warp_shape {
  uint32_t apart[SIM_WARP_SIZE];   // each lane's index less the first one's; 0 if it is inactive
  uint32_t active[SIM_WARP_SIZE];  // all ones, or 0
  uint32_t lanes;
  int64_t scale;                    // bytes for each step of an index
  int64_t least_index, most_index;  // that the first lane may have, or another's would wrap round
  ptrdiff_t start, end;
  bool is_one_row, is_scattered;  // or strided, in part
  const lane_group *groups_end;
  lane_group groups[MOST_GROUPS];

  // Of the last access of this shape. A loop may make the very same again, and need not prove it.
  struct {
    uint64_t spell;  // see claims.h
    size_t offset;
    uint32_t changed;  // the lanes whose stores have changed their element
  } proved;

  struct {  // see walks.h
    size_t start, bytes;
    bool is_listed;
  } walk;
} warp_shape;

void shape_find(warp_shape *made, uint32_t lanes, const int32_t *indices, size_t bytes);

SIM_INLINE bool shape_fits(const warp_shape *shape, uint32_t lanes, const int32_t *indices,
                           int32_t first_index) {
  octet off = {0};
  FOR_EACH_OCTET(first)
    off |= (OCTET_AT(indices, first) - (uint32_t)first_index - OCTET_AT(shape->apart, first)) &
           OCTET_AT(shape->active, first);
  return lanes == shape->lanes && OCTET_BITS(off == 0) == UINT8_MAX &&
         first_index >= shape->least_index && first_index <= shape->most_index;
}

// The bytes of an element within its word.
SIM_INLINE uint64_t element_mask(size_t offset, size_t bytes) {
  return ((1ULL << bytes) - 1) << offset % WORD_BYTES;
}

SIM_INLINE size_t shape_place(const warp_shape *shape, size_t lane) {
  return (size_t)(shape->scale * (int32_t)shape->apart[lane]);
}

#define FOR_EACH_GROUP(each, shape) \
  for (const lane_group *(each) = (shape)->groups; (each) < (shape)->groups_end; (each)++)

// This and shape_scatter take the first lane's address, and an array of the lanes' values.
SIM_INLINE void shape_gather(const warp_shape *shape, uintptr_t address, char *to, size_t bytes) {
  if (shape->is_scattered) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < SIM_WARP_SIZE; lane++)
      memcpy(to + lane * bytes, (const void *)(address + shape_place(shape, lane)), bytes);
    return;
  }
  FOR_EACH_GROUP(group, shape) {
    const uintptr_t from = address + (size_t)group->start;
    if (group->kind <= GROUP_GAPPED)
      lanes_copy((uintptr_t)to, from - group->first * bytes, group->lanes, bytes);
    else
      lanes_fill(to, from, group->lanes, bytes);
  }
}

extern char gathered[SIM_WARP_SIZE * 16];

// What the lanes of the site's shape would load: the memory itself, if it lies as in an array.
SIM_INLINE const char *site_values(const access_site *site, size_t offset, size_t bytes) {
  const warp_shape *shape = site->shape;
  const size_t row = offset - shape->groups[0].first * bytes;
  if (shape->is_one_row && row <= offset && row + SIM_WARP_SIZE * bytes <= site->room)
    return (const char *)(site->start + row);
  shape_gather(shape, site->start + offset, gathered, bytes);
  return gathered;
}

SIM_INLINE void shape_scatter(const warp_shape *shape, uintptr_t address, const char *from,
                              size_t bytes) {
  FOR_EACH_GROUP(group, shape) {
    if (group->kind <= GROUP_GAPPED)
      lanes_copy(address + (size_t)group->start - group->first * bytes, (uintptr_t)from,
                 group->lanes, bytes);
    else
      FOR_EACH_LANE(lane, group->lanes)
        memcpy((void *)(address + shape_place(shape, lane)), from + lane * bytes, bytes);
  }
}

#endif
