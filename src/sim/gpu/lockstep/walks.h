// Where each thread goes along a row of its own in an array that is only read, the lanes lie far
// apart, and each access is the last one moved on by an element. So their bytes are marked only
// when the walk ends:
//
//   turn 1   a . . . a . . . a . . .
//   turn 4   a b c d a b c d a b c d      one range, as the rows of a sparse matrix are
#ifndef SIM_GPU_LOCKSTEP_WALKS_H
#define SIM_GPU_LOCKSTEP_WALKS_H

#include "sim/gpu/lockstep/shapes.h"

// What is scattered comes last among the groups.
SIM_INLINE bool may_walk(const access_site *site) {
  const warp_shape *shape = site->shape;
  return shape->is_scattered && shape->groups_end[-1].kind == GROUP_SCATTERED && !site->written;
}

void walk_begin(access_site *site, size_t offset);

// Marks what the site's walk has passed. Call before its shape changes.
void walk_end(const access_site *site);

// Takes a load of the site's shape, whose first lane is at that offset.
SIM_INLINE void walk_on(access_site *site, size_t offset, size_t bytes) {
  warp_shape *shape = site->shape;
  if (shape->walk.bytes == 0 || offset - shape->walk.start > shape->walk.bytes)
    walk_begin(site, offset);
  shape->walk.bytes = MAX(shape->walk.bytes, offset + bytes - shape->walk.start);
}

// One of these must end each block.
void walks_keep(void);
void walks_undo(void);

#endif
