// The lanes of an access are split into groups, each of which can be seen at once:
//
//   index    8 9 10 11   4 4 4 4   20 22 24 26   70 3 25
//   group    a row       a spot    strided       scattered
//
// The first two lanes that are left tell which kind is worth looking for. A site keeps its shape,
// since the next warp's, or that of the loop's next turn, is nearly always the same.
#include "sim/gpu/lockstep/shapes.h"

enum { WIDEST_STRIDE = WORD_BYTES / 2, FEWEST_STRIDED = 4 };

static lane_group all_scattered(const warp_shape *of, uint32_t lanes) {
  return (lane_group){GROUP_SCATTERED,    lanes,
                      lowest_lane(lanes), (unsigned)__builtin_popcount(lanes),
                      .start = of->start, of->end};
}

static lane_group next_group(const warp_shape *of, uint32_t lanes, size_t bytes) {
  const int32_t *apart = (const int32_t *)of->apart;
  const unsigned first = lowest_lane(lanes), second = lowest_lane(lanes & (lanes - 1));
  const int32_t rise = second < SIM_WARP_SIZE ? apart[second] - apart[first] : 0,
                run = (int32_t)(second - first);
  const int32_t slope = rise == run ? 1 : rise / run;
  if (rise < 0 || slope * run != rise || slope * of->scale > WIDEST_STRIDE)
    return all_scattered(of, lanes);
  lane_group made = {
      .lanes =
          lanes & lanes_on_line(apart, of->apart[first] - first * (uint32_t)slope, (uint32_t)slope),
      .first = first,
      .stride = (unsigned)(slope * of->scale),
      .start = (ptrdiff_t)shape_place(of, first)};
  const uint32_t row = made.lanes >> first;
  made.count = (unsigned)__builtin_popcount(row);
  made.end = made.start + (ptrdiff_t)((31 - (unsigned)__builtin_clz(row)) * made.stride + bytes);
  made.kind = slope == 0             ? GROUP_SPOT
              : made.stride != bytes ? GROUP_STRIDED
              : row & (row + 1)      ? GROUP_GAPPED
                                     : GROUP_ROW;
  if (made.kind != GROUP_STRIDED) return made;
  made.comb = element_mask(0, bytes);
  for (unsigned done = made.stride; done < WORD_BYTES; done *= 2) made.comb |= made.comb << done;
  return made.count >= FEWEST_STRIDED ? made : all_scattered(of, lanes);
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
  made->is_scattered = false;
  for (; lanes; lanes ^= group++->lanes) {
    *group = group < &made->groups[MOST_GROUPS - 1] ? next_group(made, lanes, bytes)
                                                    : all_scattered(made, lanes);
    made->is_scattered |= group->kind >= GROUP_STRIDED;
  }
  made->groups_end = group;
  made->is_one_row = group == made->groups + 1 && made->groups[0].kind <= GROUP_GAPPED;
}
