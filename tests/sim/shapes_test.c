// How the lanes of a warp's access are split into groups.
#include "sim/gpu/lockstep/shapes.h"

#include "support/suite.h"

// After ours, since it yields on MIN and MAX.
#include <glib.h>

enum { SEEDS = 20, TRIALS = 200, ELEMENTS = 4096 };

static uint32_t pick(GRand *random, const uint32_t *choices, size_t count) {
  return choices[g_rand_int(random) % count];
}

#define ONE_OF(random, ...) \
  pick(random, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

// A few lines, each with a start and a slope of its own.
static void make_indices(GRand *random, int32_t *indices) {
  const uint32_t width = ONE_OF(random, 1, 3, 8, 16, 32, 32),
                 slope = ONE_OF(random, 0, 1, 1, 2, 3, 40);
  for (uint32_t lane = 0, start = 0; lane < SIM_WARP_SIZE; lane++) {
    if (lane % width == 0) start = g_rand_int(random) % (ELEMENTS / 2);
    indices[lane] = (int32_t)(start + lane % width * slope);
  }
}

static void check_groups(const warp_shape *shape, ptrdiff_t bytes) {
  uint32_t seen = 0;
  FOR_EACH_GROUP(group, shape) {
    ck_assert(!(seen & group->lanes) && group->count == (unsigned)__builtin_popcount(group->lanes));
    seen |= group->lanes;
    FOR_EACH_LANE(lane, group->lanes) {
      const ptrdiff_t at = (ptrdiff_t)shape_place(shape, lane);
      ck_assert(shape->start <= group->start && group->start <= at && at + bytes <= group->end &&
                group->end <= shape->end);
      ck_assert(group->kind == GROUP_SCATTERED ||
                at == group->start + (lane - group->first) * group->stride);
    }
  }
  ck_assert_uint_eq(seen, shape->lanes);
}

START_TEST(each_lane_is_in_one_group_and_gets_its_own_element) {
  static uint32_t memory[ELEMENTS];
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
  for (uint32_t i = 0; i < ELEMENTS; i++) memory[i] = i;
  for (int trial = 0; trial < TRIALS; trial++) {
    const uint32_t lanes = ONE_OF(random, UINT32_MAX, 0xffff00, 0x80000000, g_rand_int(random) | 4);
    int32_t indices[SIM_WARP_SIZE];
    uint32_t values[SIM_WARP_SIZE];
    warp_shape shape = {.scale = sizeof *memory};
    make_indices(random, indices);
    shape_find(&shape, lanes, indices, sizeof *memory);
    check_groups(&shape, sizeof *memory);
    shape_gather(&shape, (uintptr_t)&memory[indices[lowest_lane(lanes)]], (char *)values,
                 sizeof *memory);
    FOR_EACH_LANE(lane, lanes) ck_assert(values[lane] == (uint32_t)indices[lane]);
  }
}

START_TEST(a_shape_fits_wherever_it_is_moved_unless_an_index_wraps_round) {
  static const struct {
    uint32_t start;
    bool fits;
  } MOVES[] = {{7, true}, {-9U, true}, {INT32_MAX - 31, true}, {INT32_MAX - 30, false}};
  warp_shape shape = {.scale = 4};
  int32_t indices[SIM_WARP_SIZE];
  for (size_t i = 0; i < G_N_ELEMENTS(MOVES); i++) {
    for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++)
      indices[lane] = (int32_t)(MOVES[i].start + lane);
    if (i == 0) shape_find(&shape, UINT32_MAX, indices, 4);
    ck_assert(shape_fits(&shape, UINT32_MAX, indices, indices[0]) == MOVES[i].fits);
  }
}

START_TEST(bits_are_widened_in_place) {
  ck_assert_uint_eq(bits_widened(5, 2), 0x33);
  ck_assert_uint_eq(bits_widened(0x8009, 4), 0xf00000000000f00f);
  ck_assert_uint_eq(bits_widened(0x82, 8), 0xff0000000000ff00);
  ck_assert_uint_eq(bits_widened(6, 16), 0x0000ffffffff0000);
}

Suite *test_suite(void) {
  TCase *tests = tcase_create("shapes");
  tcase_add_test(tests, bits_are_widened_in_place);
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
#endif
  {
    tcase_add_loop_test(tests, each_lane_is_in_one_group_and_gets_its_own_element, 0, SEEDS);
    tcase_add_test(tests, a_shape_fits_wherever_it_is_moved_unless_an_index_wraps_round);
  }
  Suite *suite = suite_create("shapes");
  suite_add_tcase(suite, tests);
  return suite;
}
