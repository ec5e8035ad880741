// The lanes of an access are split into groups, each of which can be seen at once:
//
//   index    8 9 10 11   4 4 4 4   20 22 24 26   70 3 25
//   group    a row       a spot    strided       scattered
//
// The first two lanes that are left tell which kind is worth looking for. A site keeps its shape,
// since the next warp's, or that of the loop's next turn, is nearly always the same.
#include "sim/gpu/lockstep/shapes.h"

enum { WIDEST_STRIDE = WORD_BYTES / 2, FEWEST_STRIDED = 4 };

_Alignas(64) char gathered[];

// Groups are made in place, since a CPU stalls on copying members that it has only just stored.
static void scatter_all(lane_group *made, const warp_shape *of, uint32_t lanes) {
  made->kind = GROUP_SCATTERED;
  made->lanes = lanes;
  made->first = lowest_lane(lanes), made->count = (unsigned)__builtin_popcount(lanes);
  made->start = of->start, made->end = of->end;
}

// Those lanes must have indices that rise by `slope` from each to the next.
SIM_INLINE void group_on_line(lane_group *made, const warp_shape *of, uint32_t lanes, int32_t slope,
                              size_t bytes) {
  const unsigned first = (unsigned)__builtin_ctz(lanes), stride = (unsigned)(slope * of->scale);
  const uint32_t row = lanes >> first;
  const ptrdiff_t start = (ptrdiff_t)shape_place(of, first);
  made->kind = slope == 0        ? GROUP_SPOT
               : stride != bytes ? GROUP_STRIDED
               : row & (row + 1) ? GROUP_GAPPED
                                 : GROUP_ROW;
  made->lanes = lanes;
  made->first = first, made->count = (unsigned)__builtin_popcount(row);
  made->stride = stride;
  made->start = start;
  made->end = start + (ptrdiff_t)((31 - (unsigned)__builtin_clz(row)) * stride + bytes);
}

// Returns false if the first lanes lie on no line that is worth a group.
static bool find_line(lane_group *made, const warp_shape *of, uint32_t lanes, size_t bytes) {
  const int32_t *apart = (const int32_t *)of->apart;
  const unsigned first = lowest_lane(lanes), second = lowest_lane(lanes & (lanes - 1));
  const int32_t rise = second < SIM_WARP_SIZE ? apart[second] - apart[first] : 0,
                run = (int32_t)(second - first);
  const int32_t slope = rise == run ? 1 : rise / run;
  if (rise < 0 || slope * run != rise || slope * of->scale > WIDEST_STRIDE) return false;
  const uint32_t on_line =
      lanes_on_line(apart, of->apart[first] - first * (uint32_t)slope, (uint32_t)slope);
  group_on_line(made, of, lanes & on_line, slope, bytes);
  if (made->kind != GROUP_STRIDED) return true;
  made->comb = element_mask(0, bytes);
  for (unsigned done = made->stride; done < WORD_BYTES; done *= 2) made->comb |= made->comb << done;
  return made->count >= FEWEST_STRIDED;
}

// The least and the greatest index lie that far from the first lane's.
SIM_INLINE void set_extent(warp_shape *made, int64_t below, int64_t above, size_t bytes) {
  require(above - below < INT32_MAX - SIM_WARP_SIZE);
  made->least_index = INT32_MIN - below, made->most_index = INT32_MAX - above;
  made->start = made->scale * below, made->end = made->scale * above + (ptrdiff_t)bytes;
}

static void find_groups(warp_shape *made, uint32_t lanes, int32_t first_index, size_t bytes) {
  int32_t least = INT32_MAX, most = INT32_MIN;
  for (size_t lane = 0; lane < SIM_WARP_SIZE; lane++) {
    const int32_t index = (int32_t)(made->apart[lane] + (uint32_t)first_index);
    least = MIN(least, index), most = MAX(most, index);
  }
  set_extent(made, (int64_t)least - first_index, (int64_t)most - first_index, bytes);
  lane_group *group = made->groups;
  for (; lanes; lanes ^= group++->lanes) {
    if (group == &made->groups[MOST_GROUPS - 1] || !find_line(group, made, lanes, bytes))
      scatter_all(group, made, lanes);
    made->is_scattered |= group->kind >= GROUP_STRIDED;
  }
  made->groups_end = group;
}

// Mostly a shape has changed only because other lanes of one row are active.
void shape_find(warp_shape *made, uint32_t lanes, const int32_t *indices, size_t bytes) {
  const unsigned lowest = (unsigned)__builtin_ctz(lanes);
  const int32_t first_index = indices[lowest];
  made->lanes = 0;  // in case it is given up
  made->proved.spell = 0;
  FOR_EACH_OCTET(first) {
    const octet active = -(((octet){0} + lanes) >> LANES_FROM(first) & 1);
    OCTET_AT(made->active, first) = active;
    OCTET_AT(made->apart, first) = (OCTET_AT(indices, first) - (uint32_t)first_index) & active;
  }
  made->is_scattered = false;
  made->is_one_row = made->scale == (int64_t)bytes && first_index < INT32_MAX - SIM_WARP_SIZE &&
                     !(lanes & ~lanes_on_line(indices, (uint32_t)first_index - lowest, 1));
  if (made->is_one_row) {
    set_extent(made, 0, 31 - __builtin_clz(lanes >> lowest), bytes);
    group_on_line(made->groups, made, lanes, 1, bytes);
    made->groups_end = made->groups + 1;
  } else {
    find_groups(made, lanes, first_index, bytes);
  }
  made->lanes = lanes;
}
