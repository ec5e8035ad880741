#include "sim/gpu/meetings.h"

#include <assert.h>

#include "sim/base/mode.h"
#include "sim/gpu/debug/schedule.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/lanes.h"
#include "sim/gpu/races/stamps.h"
#include "sim/gpu/steps.h"
#include "sim/gpu/thread_mistakes.h"
#include "sim/gpu/warps.h"

// Barriers ----------------------------------------------------------------------------------------

static void wake_all(uint32_t *waiting, unsigned first_warp, unsigned end_warp) {
  for (unsigned warp = first_warp; warp < end_warp; warp++) {
    block_wake(warp, waiting[warp]);
    waiting[warp] = 0;
  }
}

static void begin_round(block *b) {
  memset(b->meetings.at_barrier, 0, sizeof b->meetings.at_barrier);
  b->started = 0;
  b->next_thread = (launch_extent){0};
  b->is_later_round = true;
}

// A thread may return early. But one that has gone round this very barrier, and round more barriers
// than those who wait, has taken a branch that they have not.
static void release_barrier(block *b) {
  block_meetings *met = &b->meetings;
  const unsigned threads = gpu_now.kernel->block_threads;
  assert(met->barrier_count == b->live && b->ready_count == 0);
  if (b->live < threads && !b->skipped_barrier) b->skipped_barrier = met->barrier;
  if (b->avoided_count > met->avoided_count && same_site(b->avoided, met->barrier) &&
      !b->avoided_barrier)
    b->avoided_barrier = met->barrier;
  if (b->frame_bytes) begin_round(b);
  wake_all(met->at_barrier, 0, ROUND_UP(threads, SIM_WARP_SIZE) / SIM_WARP_SIZE);
  met->last_agreed = met->agreed;
  met->released_step = met->barrier_step;
  met->must_wait_for_grid = met->barrier_is_grids;
  met->barrier_count = met->agreed = 0;
  met->barrier_step = 0;
  met->barrier_is_grids = false;
  stamps_pass_barrier();
}

SIM_INLINE void arrive(bool predicate, const umsim_site *site) {
  block *b = gpu_now.block;
  block_meetings *met = &b->meetings;
  const unsigned rank = gpu_now.thread->rank;
  if (met->barrier_count++ == 0) met->barrier = site;
  if (met->barrier != site && !same_site(met->barrier, site))
    report_different_barriers(met->barrier, site);
  steps_await_loads(&gpu_now.steps);
  met->at_barrier[rank / SIM_WARP_SIZE] |= 1U << rank % SIM_WARP_SIZE;
  gpu_now.thread->last_poll.code = NULL;
  met->agreed += predicate;
  met->avoided_count = gpu_now.thread->avoided_count;
  met->barrier_step = MAX(met->barrier_step, gpu_now.steps.step);
  if (met->barrier_count == b->live) release_barrier(b);
}

void umsim_arrive(umsim_site *site, unsigned predicate, unsigned resume_point) {
  gpu_thread *self = gpu_now.thread;
  current_mode = MODE_SIMULATOR;  // the kernel returns at once
  *block_frame(gpu_now.block, self->rank) =
      (thread_frame){resume_point, self->avoided_count, self->slept};
  self->has_arrived = true;
  arrive(predicate, site);
}

// The first thread to come out of a grid's barrier parks the block, until all blocks have come.
SIM_INLINE unsigned wait_at_barrier(bool predicate, const umsim_site *site) {
  block *b = gpu_now.block;
  block_meetings *met = &b->meetings;
  arrive(predicate, site);
  block_suspend();
  if (met->must_wait_for_grid) {
    met->must_wait_for_grid = false;
    b->waits_for_grid = true;
    gpu_now.steps.step = met->released_step;
    block_park(WORK_STALLED);
  }
  steps_begin_go(&gpu_now.steps, met->released_step);
  return met->last_agreed;
}

unsigned umsim_barrier(umsim_site *site, unsigned predicate) {
  ENTER_SIMULATOR;
  require_kernel(outer_mode, site);
  return wait_at_barrier(predicate, site);
}

void umsim_grid_sync(umsim_site *site) {
  ENTER_SIMULATOR;
  require_kernel(outer_mode, site);
  if (!gpu_now.kernel->launch.cooperative) stop_at_uncooperative_launch(site);
  gpu_now.block->meetings.barrier_is_grids = true;
  wait_at_barrier(true, site);
}

// Tiles of several warps --------------------------------------------------------------------------

// Releases the tile of the thread that waits at `rank`, if all its threads have come.
static void try_tile(block *b, unsigned rank) {
  const unsigned threads = b->threads[rank]->tile_wanted, warps = threads / SIM_WARP_SIZE;
  const unsigned first = rank / threads * warps;
  for (unsigned warp = first; warp < first + warps; warp++)
    if (b->meetings.at_tile[warp] != b->live_lanes[warp]) return;
  const stamp tick = stamps_next_tick();
  for (unsigned warp = first; warp < first + warps; warp++) {
    FOR_EACH_LANE(lane, b->meetings.at_tile[warp]) {
      gpu_thread *thread = b->threads[warp * SIM_WARP_SIZE + lane];
      thread->tile_tick = tick;
      thread->tile_threads = threads;
      thread->heard = b->heard_by_any;
      b->meetings.tile_count--;
    }
  }
  wake_all(b->meetings.at_tile, first, first + warps);
}

static void try_tiles(block *b) {
  for (unsigned warp = 0; b->meetings.tile_count > 0 && warp < MAX_WARPS; warp++)
    if (b->meetings.at_tile[warp])
      try_tile(b, warp * SIM_WARP_SIZE + lowest_lane(b->meetings.at_tile[warp]));
}

void umsim_tile_barrier(umsim_site *site, unsigned threads) {
  ENTER_SIMULATOR;
  require_kernel(outer_mode, site);
  assert(threads % SIM_WARP_SIZE == 0 && SIM_MAX_BLOCK_THREADS % threads == 0);
  block *b = gpu_now.block;
  gpu_thread *self = gpu_now.thread;
  steps_await_loads(&gpu_now.steps);
  b->threads[self->rank] = self;
  self->tile_wanted = threads;
  b->meetings.tile = site;
  b->meetings.at_tile[self->rank / SIM_WARP_SIZE] |= 1U << self->rank % SIM_WARP_SIZE;
  b->meetings.tile_count++;
  try_tile(b, self->rank);
  block_suspend();
}

// All meetings ------------------------------------------------------------------------------------

void meetings_see_return(block *in, unsigned rank) {
  warps_see_return(in, rank / SIM_WARP_SIZE);
  try_tiles(in);
  if (in->meetings.barrier_count > 0 && in->meetings.barrier_count == in->live) release_barrier(in);
}

void meetings_resolve(block *in) {
  if (debug_release(in)) return;
  warps_release_active(in);
  if (in->ready_count > 0) return;
  warps_stop_at_deadlock(in);
  stop_at_incomplete_tile(in->meetings.tile);
}
