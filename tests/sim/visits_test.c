// How a thread counts its steps, and how accesses become visits.
#include <stdlib.h>

#include "sim/gpu/sites.h"
#include "support/suite.h"

// After ours, since it yields on MIN and MAX.
#include <glib.h>

enum { SEEDS = 20, PAGES = 3, MODEL_ADDRESS = 1 << 20 };

static allocation managed = {.bytes = PAGES * PAGING_PAGE_BYTES, .model = MODEL_ADDRESS};

static void read_at(size_t page, uint64_t step) {
  touches *table = touches_open(&managed, ACCESS_READ);
  if (!touches_cover(&table->pages[page], step))
    touches_visit(&managed, table, page * PAGING_PAGE_BYTES, (page_visit){step, step, .times = 1});
  touches_mark(table, page * PAGING_PAGE_BYTES, 4);
}

static kernel_turn take(void) {
  kernel_turn turn = {0};
  free(touches_take(&managed, touches_open(&managed, ACCESS_READ), &turn).items);
  return turn;
}

START_TEST(loads_wait_together_until_one_comes_round_and_a_store_waits_alone) {
  access_site a = {0}, b = {0}, c = {0};
  steps_begin_go(&gpu_now.steps, 1);
  for (uint64_t round = 1; round <= 8; round++) {
    ck_assert_uint_eq(steps_next(&gpu_now.steps, a.burst, false), round);
    steps_take(&gpu_now.steps, &a.burst, false);
    ck_assert_uint_eq(steps_next(&gpu_now.steps, b.burst, false), round);
    steps_take(&gpu_now.steps, &b.burst, false);
  }
  ck_assert_uint_eq(steps_next(&gpu_now.steps, c.burst, true), 9);
}

START_TEST(a_barrier_takes_a_step_only_if_loads_are_under_way) {
  access_site load = {0};
  steps_begin_go(&gpu_now.steps, 1);
  steps_take(&gpu_now.steps, &load.burst, false);
  steps_await_loads(&gpu_now.steps);
  steps_await_loads(&gpu_now.steps);
  ck_assert_uint_eq(steps_next(&gpu_now.steps, load.burst, false), 2);
}

START_TEST(close_steps_make_one_visit_whatever_their_order) {
  static const uint64_t STEPS[] = {5, 1, 3, 90, 42, 40, 3};
  for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) read_at(1, STEPS[i]);
  const kernel_turn turn = take();
  const page_visit *visits = turn.visits.items;
  ck_assert_uint_eq(turn.visits.count, 3);
  ck_assert(visits[0].first_step == 1 && visits[0].last_step == 5);
  ck_assert(visits[1].first_step == 40 && visits[1].last_step == 42 && visits[1].times == 2);
  ck_assert(visits[2].first_step == 90 && visits[2].address == MODEL_ADDRESS + PAGING_PAGE_BYTES);
  ck_assert_uint_eq(take().visits.count, 0);
}

START_TEST(visits_are_bounded_and_lose_no_access) {
  enum { ACCESSES = 5000 };
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
  uint64_t steps[ACCESSES], bytes = 0;
  for (size_t i = 0; i < ACCESSES; i++) {
    steps[i] = 1 + g_rand_int(random) % (1000U << _i % 12);
    read_at(i % PAGES, steps[i]);
  }
  const kernel_turn turn = take();
  ck_assert_uint_le(turn.visits.count, PAGES * MOST_VISITS_A_PAGE);
  for (size_t v = 0; v < turn.visits.count; v++) bytes += turn.visits.items[v].bytes;
  ck_assert_uint_eq(bytes, 4 * ACCESSES);
  size_t held_once = 0;
  for (size_t i = 0; i < ACCESSES; i++) {
    size_t holders = 0;
    for (const page_visit *v = turn.visits.items; v < turn.visits.items + turn.visits.count; v++)
      holders += v->address == MODEL_ADDRESS + i % PAGES * PAGING_PAGE_BYTES &&
                 v->first_step <= steps[i] && steps[i] <= v->last_step;
    held_once += holders == 1;
  }
  ck_assert_uint_eq(held_once, ACCESSES);
}

START_TEST(a_run_of_steps_makes_the_visits_that_its_steps_would) {
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
  touches *table = touches_open(&managed, ACCESS_READ);
  for (int run = 0; run < 60; run++) {
    const uint64_t first = 1 + g_rand_int(random) % 5000, times = 1 + g_rand_int(random) % 12;
    const uint64_t pace = 1 + g_rand_int(random) % CLOSE_STEPS, last = first + (times - 1) * pace;
    for (uint64_t step = first; step <= last; step += pace) read_at(0, step);
    touches_visit(&managed, table, PAGING_PAGE_BYTES, (page_visit){first, last, .times = times});
    touches_mark(table, PAGING_PAGE_BYTES, 4);
  }
  const kernel_turn turn = take();
  ck_assert(turn.visits.count > 2 && turn.visits.count % 2 == 0);
  for (size_t i = 0; i < turn.visits.count / 2; i++) {
    const page_visit *one = &turn.visits.items[i], *other = one + turn.visits.count / 2;
    ck_assert(one->first_step == other->first_step && one->last_step == other->last_step &&
              one->times == other->times);
  }
}

Suite *test_suite(void) {
  TCase *tests = tcase_create("visits");
  tcase_add_test(tests, loads_wait_together_until_one_comes_round_and_a_store_waits_alone);
  tcase_add_test(tests, a_barrier_takes_a_step_only_if_loads_are_under_way);
  tcase_add_test(tests, close_steps_make_one_visit_whatever_their_order);
  tcase_add_loop_test(tests, visits_are_bounded_and_lose_no_access, 0, SEEDS);
  tcase_add_loop_test(tests, a_run_of_steps_makes_the_visits_that_its_steps_would, 0, SEEDS);
  Suite *suite = suite_create("visits");
  suite_add_tcase(suite, tests);
  return suite;
}
