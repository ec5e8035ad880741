// The lanes of an access are split into groups, each of which can be seen at once:
//
//   index    8 9 10 11   4 4 4 4   70 3 25
//   group    a row       a spot    scattered
//
// The first two lanes that are left tell which kind is worth looking for. A site keeps its shape,
// since the next warp's, or that of the loop's next turn, is nearly always the same.
#include "sim/gpu/lockstep/shapes.h"

static lane_group next_group(const warp_shape *of, uint32_t lanes, size_t bytes) {
  const int32_t *apart = (const int32_t *)of->apart;
  const unsigned first = lowest_lane(lanes), second = lowest_lane(lanes & (lanes - 1));
  const ptrdiff_t start = (ptrdiff_t)shape_place(of, first);
  lane_group made = {GROUP_SPOT, lanes, first, 1, start, start + (ptrdiff_t)bytes};
  if (second == SIM_WARP_SIZE) return made;
  const int64_t rise = (int64_t)apart[second] - apart[first];
  if (rise == 0) {
    made.lanes &= lanes_on_line(apart, of->apart[first], 0);
  } else if (rise == second - first && of->scale == (int64_t)bytes) {
    made.lanes &= lanes_on_line(apart, of->apart[first] - first, 1);
    const uint32_t row = made.lanes >> first;
    made.kind = row & (row + 1) ? GROUP_GAPPED : GROUP_ROW;
    made.end = start + (ptrdiff_t)((32 - (unsigned)__builtin_clz(row)) * bytes);
  } else {
    made.kind = GROUP_SCATTERED;
  }
  made.count = (unsigned)__builtin_popcount(made.lanes);
  return made;
}

// Returns how far apart the least and the greatest index are.
static int64_t take_indices(warp_shape *made, uint32_t lanes, const int32_t *indices,
                            size_t bytes) {
  const int32_t first_index = indices[lowest_lane(lanes)];
  FOR_EACH_OCTET(first) {
    const octet active = -(((octet){0} + lanes) >> LANES_FROM(first) & 1);
    OCTET_AT(made->active, first) = active;
    OCTET_AT(made->apart, first) = (OCTET_AT(indices, first) - (uint32_t)first_index) & active;
  }
  int32_t least = INT32_MAX, most = INT32_MIN;
  for (size_t lane = 0; lane < SIM_WARP_SIZE; lane++) {
    const int32_t index = (int32_t)(made->apart[lane] + (uint32_t)first_index);
    least = MIN(least, index), most = MAX(most, index);
  }
  const int64_t below = (int64_t)least - first_index, above = (int64_t)most - first_index;
  made->least_index = INT32_MIN - below, made->most_index = INT32_MAX - above;
  made->start = made->scale * below, made->end = made->scale * above + (ptrdiff_t)bytes;
  return above - below;
}

void shape_find(warp_shape *made, uint32_t lanes, const int32_t *indices, size_t bytes) {
  made->lanes = 0;
  made->proved.maker = 0;
  require(take_indices(made, lanes, indices, bytes) < INT32_MAX - SIM_WARP_SIZE);
  made->lanes = lanes;
  lane_group *group = made->groups;
  for (; lanes; lanes ^= group++->lanes) {
    *group = next_group(made, lanes, bytes);
    if (group->kind == GROUP_SCATTERED || group == &made->groups[MOST_GROUPS - 1])
      *group = (lane_group){GROUP_SCATTERED,    lanes,
                            lowest_lane(lanes), (unsigned)__builtin_popcount(lanes),
                            made->start,        made->end};
  }
  made->groups_end = group;
  made->is_one_row = group == made->groups + 1 && made->groups[0].kind <= GROUP_GAPPED;
  made->is_scattered = group[-1].kind == GROUP_SCATTERED;
}
