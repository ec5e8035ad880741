// umcc compiles most kernels twice: for one thread, and for a whole warp, whose 32 lanes are the
// lanes of the CPU's vectors. One hook then sees 32 accesses, which are mostly neighbours.
//
// That is a bet that the block is one of which the checks have nothing to say, and whose outcome
// does not depend on the order of its threads:
//
//   warp 0 -> barrier -> warp 1 -> barrier -> warp 0 -> end -> warp 1 -> end     it is kept
//   warp 0 -> barrier -> warp 1 -> anything that cannot be proved                it is undone
//
// A block that is undone runs again thread by thread, so no mistake is ever reported from here. The
// first block of a launch always runs that way, and shows each site the memory that it uses.
#include "sim/gpu/lockstep/lockstep.h"

#include <assert.h>

#include "sim/base/mode.h"
#include "sim/gpu/arithmetic.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/lockstep/bets.h"
#include "sim/gpu/lockstep/claims.h"
#include "sim/gpu/lockstep/hooks.h"
#include "sim/gpu/lockstep/ledger.h"
#include "sim/gpu/lockstep/walks.h"
#include "sim/gpu/warps.h"
#include "sim/gpu/watchdog.h"

enum {
  WARP_STACK_BYTES = 2 << 20,  // umcc's limit on a kernel's size keeps it within that
  STAGGER_BYTES = 1088,        // so that the stacks do not compete for the same cache lines
};

lockstep_warp *warp_now;
uint64_t lockstep_blocks;

static lockstep_warp warps[MAX_WARPS];
static unsigned warp_count;  // 0 until this turn has its first bet
static fiber launcher, *running = &launcher;
static bool has_given_up;

static struct {
  const umsim_site *site;  // NULL for the kernel's end
  bool has_been;           // at a barrier
  unsigned agreed, last_agreed;
  uint32_t goes;  // the most of any lane so far, and likewise
  uint64_t step;
} meeting;

// Meetings ----------------------------------------------------------------------------------------

static void begin_stretch(uint64_t step, uint32_t goes) {
  for (lockstep_warp *each = warps; each < warps + warp_count; each++) {
    each->cohort_count = 1;
    each->present = each->cohorts;
    each->cohorts[0] = (cohort){each->lanes, .goes = goes};
    steps_begin_go(&each->cohorts[0].steps, step);
  }
  claims_pass_barrier();
}

static void switch_to(fiber *next) {
  fiber *left = running;
  running = next;
  if (next != left) fiber_switch(left, next);
}

// The warps take turns in their order, so the last one finds that all have come. If they meet at no
// barrier, the first one's fiber serves them all.
static void meet_at(const umsim_site *site) {
  lockstep_warp *self = warp_now;
  if (self == warps) meeting.site = site;
  require(meeting.site == site);
  for (cohort *each = self->cohorts; each < self->cohorts + self->cohort_count; each++) {
    if (site) steps_await_loads(&each->steps);
    meeting.step = MAX(meeting.step, each->steps.step);
    meeting.goes = MAX(meeting.goes, each->goes);
  }
  warp_now = self + 1 < warps + warp_count ? self + 1 : warps;
  if (warp_now == warps && site) {
    meeting.last_agreed = meeting.agreed;
    meeting.agreed = 0;
    begin_stretch(meeting.step, ++meeting.goes);
  }
  claims_begin_warp();
  meeting.has_been |= site != NULL;
  if (warp_now == warps && !site)
    switch_to(&launcher);
  else if (meeting.has_been)
    switch_to(&warp_now->fiber);
}

unsigned umsim_warp_barrier(const umsim_site *site, uint32_t lanes, unsigned agreeing) {
  require(lanes == warp_now->lanes);
  meeting.agreed += agreeing;
  meet_at(site);
  return meeting.last_agreed;
}

const uint64_t *umsim_warp_exchange(uint32_t lanes, umsim_exchange_kind kind, const uint64_t *bits,
                                    const uint32_t *sources) {
  static uint64_t answers[SIM_WARP_SIZE];
  lockstep_warp *self = warp_now;
  require(lanes == self->lanes);
  claims_begin_spell();
  uint32_t goes = 0, asked = 0;
  for (size_t i = 0; i < self->cohort_count; i++) goes = MAX(goes, self->cohorts[i].goes);
  for (cohort *each = self->cohorts; each < self->cohorts + self->cohort_count; each++) {
    steps_await_loads(&each->steps);
    each->goes = goes;
    cohort_make_way(each);
  }
  FOR_EACH_LANE(lane, lanes == UINT32_MAX ? 0 : lanes) asked |= 1U << sources[lane] % SIM_WARP_SIZE;
  require(!(asked & ~lanes));
  warps_answer(kind, lanes, bits, sources, answers);
  return answers;
}

void umsim_warp_count_runs(uint64_t *runs, uint32_t lanes) {
  runs += warp_now->first_rank;
  if (lanes == UINT32_MAX)
    for (size_t lane = 0; lane < SIM_WARP_SIZE; lane++) runs[lane]++;
  else
    FOR_EACH_LANE(lane, lanes) runs[lane]++;
}

// Bets --------------------------------------------------------------------------------------------

void umsim_give_up(void) {
  has_given_up = true;
  switch_to(&launcher);
  abort();  // its fiber is made anew
}

void lockstep_give_up_for_long(void) {
  bets_lose_heavily();
  umsim_give_up();
}

// The warp may be waiting for another, which only gets its turn at a barrier.
void umsim_warp_takes_long(void) {
  if (watchdog_is_uneasy()) lockstep_give_up_for_long();
}

// The life of a warp's fiber.
static void serve(void) {
  for (;;) {
    const kernel_launch *launch = &gpu_now.kernel->launch;
    launch->kernel->run_warp(launch->closure, &warp_now->indices, warp_now->lanes);
    gpu_now.idle_ticks = 0;
    if (warp_now == warps + warp_count - 1) walks_keep();
    meet_at(NULL);
  }
}

static void make_fiber(lockstep_warp *of) {
  if (!of->stack) of->stack = sim_map(WARP_STACK_BYTES);
  if (of->fiber.suspended_at)
    ASAN_UNPOISON_MEMORY_REGION(of->fiber.suspended_at, (size_t)(of->stack + WARP_STACK_BYTES -
                                                                 (char *)of->fiber.suspended_at));
  of->fiber =
      fiber_on_stack(serve, of->stack, WARP_STACK_BYTES - (size_t)(of - warps) * STAGGER_BYTES);
}

static void make_warps(unsigned threads) {
  launch_extent index = {0};
  for (unsigned rank = 0; rank < threads; rank++, extent_count_on(&index, blockDim)) {
    const unsigned lane = rank % SIM_WARP_SIZE;
    lockstep_warp *own = &warps[rank / SIM_WARP_SIZE];
    if (!own->stack) make_fiber(own);
    own->first_rank = rank - lane;
    own->lanes = UINT32_MAX >> (SIM_WARP_SIZE - 1 - lane);
    own->indices.x[lane] = index.x, own->indices.y[lane] = index.y, own->indices.z[lane] = index.z;
  }
  warp_count = ROUND_UP(threads, SIM_WARP_SIZE) / SIM_WARP_SIZE;
}

static void undo(void) {
  claims_undo();
  walks_undo();
  ledger_undo();
  arithmetic_undo_block();
  for (size_t i = 0; i < warp_count; i++) make_fiber(&warps[i]);
  gpu_now.idle_ticks = 0;
}

void lockstep_begin_turn(void) {
  warp_count = 0;
  bets_begin_turn();
}

bool lockstep_run_block(uint64_t number) {
  kernel *k = gpu_now.kernel;
  if (warp_count == 0) make_warps(k->block_threads);
  memset(&meeting, 0, sizeof meeting);
  has_given_up = false;
  claims_begin_block();
  begin_stretch(k->wave_step, 0);

  warp_now = warps;
  claims_begin_warp();
  current_mode = MODE_KERNEL;
  switch_to(&warps[0].fiber);
  current_mode = MODE_SIMULATOR;

  if (has_given_up) {
    undo();
    return false;
  }
  assert(meeting.step >= k->wave_step);
  k->latest_step = MAX(k->latest_step, meeting.step);
  ledger_keep(number);
  lockstep_blocks++;
  return true;
}
