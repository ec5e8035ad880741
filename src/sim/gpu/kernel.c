// A turn runs every block that can run, one after another, and then hands what they touched to the
// model. A block that waits for the host, another kernel or a later block is parked until the next:
//
//   turn 1   block 0 parks, block 1 parks, block 2 sets the flag and ends
//   turn 2   block 0 ends, block 1 ends
//
// As on a GPU, no more blocks are started than fit at once, so a wait for one of those never ends.
#include "sim/gpu/kernel.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/gpu/arithmetic.h"
#include "sim/gpu/debug/detours.h"
#include "sim/gpu/debug/faults.h"
#include "sim/gpu/global.h"
#include "sim/gpu/lockstep/lockstep.h"
#include "sim/gpu/partners/partners.h"
#include "sim/gpu/progress.h"
#include "sim/gpu/races/conflicts.h"
#include "sim/gpu/races/signals.h"
#include "sim/gpu/shared.h"
#include "sim/gpu/watchdog.h"
#include "sim/gpu/words.h"
#include "sim/memory/variables.h"
#include "sim/order/thread.h"

enum { GRID_BARRIER_STEPS = 16 };

static work_label failures[SIM_MAX_GPUS];

static block *next_block(kernel *k) {
  const uint64_t number = k->started_blocks++;
  if (number % k->resident_blocks == 0) k->wave_step = k->latest_step + 1;
  return block_create(number);
}

static work_state run_one(kernel *k, block *next) {
  k->turn->usage.blocks++;
  sample_begin_block(next->number);
  arithmetic_begin_block(next->number);
  const work_state state = next->waits_for_grid ? WORK_STALLED : block_run(next);
  arithmetic_end_block();
  sample_end_block();
  if (state == WORK_DONE)
    k->finished_blocks++;
  else
    *ARRAY_APPEND(k->parked) = next;
  progress_show(k);
  return state;
}

// A debugger may have others run after it.
static work_state run_block(kernel *k, block *next) {
  work_state state;
  do {
    const uint64_t number = next->number;
    state = run_one(k, next);
    next = debug_next_block(k, number, state);
  } while (next);
  return state;
}

static work_state run_next(kernel *k) {
  return run_block(k, next_block(k));
}

static block *oldest_parked(kernel *k) {
  block *oldest = k->parked.items[0];
  ARRAY_REMOVE(k->parked, 0);
  return oldest;
}

// Runs the parked blocks once more, and then new ones. A pause ends the turn at once.
static work_state run_blocks(kernel *k) {
  const uint64_t finished_before = k->finished_blocks;
  for (size_t waiting = k->parked.count; waiting > 0; waiting--)
    if (run_block(k, oldest_parked(k)) == WORK_PAUSED) return WORK_PAUSED;
  while (k->parked.count < k->resident_blocks && partners_see_to(k, run_next))
    if (run_next(k) == WORK_PAUSED) return WORK_PAUSED;
  if (k->parked.count == 0) return WORK_DONE;
  return k->finished_blocks > finished_before ? WORK_PAUSED : WORK_STALLED;
}

// Returns whether all the blocks were waiting at a grid barrier, which they may now pass.
static bool release_grid(kernel *k) {
  for (size_t i = 0; i < k->parked.count; i++)
    if (!k->parked.items[i]->waits_for_grid) return false;
  if (k->parked.count == 0 || k->started_blocks < k->blocks) return false;
  for (size_t i = 0; i < k->parked.count; i++) {
    k->parked.items[i]->waits_for_grid = false;
    k->parked.items[i]->meetings.released_step = k->latest_step + GRID_BARRIER_STEPS;
  }
  return true;
}

static void begin_turn(kernel *k) {
  assert(!gpu_now.kernel);
  const kernel_turn turn = {
      .name = k->launch.name,
      .grid_blocks = k->blocks,
      .resident_blocks = k->resident_blocks,
      .block_threads = k->block_threads,
      .first_step = k->latest_step,
      .usage = {.gpu = k->gpu, .resumed = k->started_blocks > 0, .in_graph = k->work->in_graph}};
  k->turn = sim_duplicate(&turn, sizeof turn);
  k->work->earliest = MAX(k->work->earliest, thread_now());
  variables_prepare(k->gpu);
  shared_set_dynamic_bytes(k->launch.dynamic_shared_bytes);
  watchdog_start();
  gpu_now.kernel = k;
  sample_begin_turn();
  lockstep_begin_turn();
}

// A kernel that has had to wait may be talking to others with any of its atomics.
static void submit_turn(kernel *k, bool ends_kernel) {
  kernel_turn *turn = k->turn;
  turn->ends_kernel = ends_kernel;
  turn->usage.steps = k->latest_step - turn->first_step;
  partners_dismiss();
  turn->shared_bytes += sites_end_turn();
  arithmetic_end_turn(turn);
  k->turn = NULL;
  gpu_now.kernel = NULL;
  accessor_set(NULL);
  global_submit(k, turn, k->has_signalled || k->has_waited);
}

static work_state take_turn(kernel *k) {
  const kernel_accessor words = words_for_kernel(k->work->label.where);
  begin_turn(k);
  accessor_set(&words);
  work_state state = run_blocks(k);
  conflicts_end_turn();
  signals_end_turn();
  if (k->has_failed) {
    while (k->parked.count > 0) block_discard(k->parked.items[--k->parked.count]);
    state = WORK_DONE;
  }
  submit_turn(k, state == WORK_DONE);
  debug_end_turn();
  return state;
}

static work_state run(work *self) {
  kernel *k = self->details;
  k->work = self;
  work_state state = take_turn(k);
  while (release_grid(k)) state = take_turn(k);
  if (state != WORK_DONE) return state;
  progress_end(k);
  free(k->launch.closure);
  free(k->parked.items);
  return WORK_DONE;
}

void kernel_enqueue(const kernel_launch *launch, sim_stream *stream, place where,
                    uint64_t resident_blocks) {
  static uint64_t launched;
  assert(resident_blocks > 0);
  kernel *k = sim_zeroed(1, sizeof *k);
  *k = (kernel){.launch = launch_copy(launch),
                .number = ++launched,
                .gpu = stream->device,
                .block_threads = (unsigned)extent_volume(launch->block),
                .blocks = extent_volume(launch->grid),
                .resident_blocks = resident_blocks};
  work_enqueue(
      stream,
      (work_request){
          .name = launch->name, .is_kernel = true, .where = where, .run = run, .details = k});
}

void kernel_fail(void) {
  kernel *k = gpu_now.kernel;
  k->has_failed = true;
  if (!kernel_failure(k->gpu)) failures[k->gpu] = k->work->label;
  block_park(WORK_PAUSED);
  abort();  // the turn ends by discarding the block
}

const work_label *kernel_failure(int gpu) {
  return failures[gpu].is_kernel ? &failures[gpu] : NULL;
}

void kernel_forget_failure(int gpu) {
  failures[gpu] = (work_label){0};
}

void kernel_interrupt(void) {
  kernel *k = gpu_now.kernel;
  if (!k) return;
  progress_end(k);
  arithmetic_end_block();
  k->latest_step = MAX(k->latest_step, gpu_now.steps.step);
  submit_turn(k, true);
}
