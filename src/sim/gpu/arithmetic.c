// A GPU thread counts its runs through each basic block of its code, and umcc's tables weigh those
// blocks. A warp runs a block as often as its busiest lane does, so it pays for both arms of a
// branch on which its lanes part:
//
//   block        weight   lane 0   lane 1     the warp
//   if (odd)       20       0        1          20
//   else           30       1        0          30
//
// In a loop, lanes may take an arm in different turns. They are taken to choose independently, so
// the warp misses it only in the turns in which all of them do.
//
// Only a few thread blocks are counted.
#include "sim/gpu/arithmetic.h"

#include <math.h>
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/source/objects.h"
#include "sim/gpu/block.h"
#include "sim/gpu/kernel.h"

enum { MOST_COUNTED_BLOCKS = 64, ONE_BLOCK_IN = 8 };

static instructions by_warp[MAX_WARPS];

static ARRAY_OF(counted_block) counted;  // in this turn

static instructions most(instructions a, instructions b) {
  return (instructions){MAX(a.plain, b.plain), MAX(a.doubles, b.doubles), MAX(a.chained, b.chained),
                        MAX(a.rolled, b.rolled)};
}

static instructions plus(instructions a, instructions b) {
  return (instructions){a.plain + b.plain, a.doubles + b.doubles, a.chained + b.chained,
                        a.rolled + b.rolled};
}

static instructions times(instructions a, double factor) {
  return (instructions){a.plain * factor, a.doubles * factor, a.chained * factor,
                        a.rolled * factor};
}

// The kernel, and any function that was not inlined into it.
static void for_each_function(void (*visit)(const umsim_counted *function)) {
  const umsim_kernel *own = gpu_now.kernel->launch.kernel;
  visit(&own->counted);
  for (size_t i = 0; own->uses & UMSIM_USES_CALLS && objects_gpu_side(i); i++)
    for (size_t k = 0; k < objects_gpu_side(i)->functions.count; k++)
      visit(&objects_gpu_side(i)->functions.items[k]);
}

// Multiples of the golden ratio spread evenly over a grid of any shape.
void arithmetic_begin_block(uint64_t number) {
  const uint64_t one_in = MAX(gpu_now.kernel->blocks / MOST_COUNTED_BLOCKS, ONE_BLOCK_IN);
  gpu_now.is_counted = number * 0x9e3779b97f4a7c15U < UINT64_MAX / one_in;
}

void umsim_spend_instructions(uint64_t plain, uint64_t doubles) {
  const unsigned rank = gpu_now.thread->rank;
  if (!gpu_now.is_counted || rank % SIM_WARP_SIZE != 0) return;
  by_warp[rank / SIM_WARP_SIZE].plain += (double)plain;
  by_warp[rank / SIM_WARP_SIZE].doubles += (double)doubles;
}

typedef struct {
  double by_busiest_lane, by_warp;
} block_runs;

// `lanes` are the runs of one warp's threads, and `earlier` has the blocks before number `index`.
static block_runs runs_of(const umsim_counted *function, size_t index, const uint64_t *lanes,
                          size_t lane_count, const block_runs *earlier) {
  const umsim_weight *weight = &function->weights.items[index];
  const double turns = weight->branch ? earlier[weight->branch - 1].by_warp : 0;
  uint64_t most_runs = 0;
  double missed = 1;
  for (size_t lane = 0; lane < lane_count; lane++) most_runs = MAX(most_runs, lanes[lane]);
  for (size_t lane = 0; turns > 0 && lane < lane_count; lane++)
    missed *= MAX(1 - (double)lanes[lane] / turns, 0);
  const double busiest = (double)most_runs;
  if (weight->branch) return (block_runs){busiest, MAX(turns * (1 - missed), busiest)};
  if (!weight->arm) return (block_runs){busiest, busiest};
  const block_runs *arm = &earlier[weight->arm - 1];
  return (block_runs){busiest, busiest * arm->by_warp / MAX(arm->by_busiest_lane, 1)};
}

static void forget_runs(const umsim_counted *function) {
  for (size_t i = 0; i < function->weights.count; i++)
    memset(function->runs + i * UMSIM_RUNS_APART, 0,
           gpu_now.kernel->block_threads * sizeof *function->runs);
}

void arithmetic_undo_block(void) {
  if (gpu_now.is_counted) for_each_function(forget_runs);
}

static void take_runs(const umsim_counted *function) {
  static ARRAY_OF(block_runs) blocks;
  const size_t count = function->weights.count, threads = gpu_now.kernel->block_threads;
  for (size_t first = 0; first < threads; first += SIM_WARP_SIZE) {
    instructions *sum = &by_warp[first / SIM_WARP_SIZE];
    blocks.count = 0;
    for (size_t i = 0; i < count; i++) {
      const block_runs runs = runs_of(function, i, function->runs + i * UMSIM_RUNS_APART + first,
                                      MIN(SIM_WARP_SIZE, threads - first), blocks.items);
      *ARRAY_APPEND(blocks) = runs;
      const umsim_weight *weight = &function->weights.items[i];
      const instructions once = {(double)weight->plain, (double)weight->doubles,
                                 (double)weight->chained, (double)weight->rolled / UMSIM_UNROLLED};
      *sum = plus(*sum, times(once, runs.by_warp));
    }
  }
  forget_runs(function);
}

void arithmetic_end_block(void) {
  if (!gpu_now.is_counted) return;
  gpu_now.is_counted = false;
  for_each_function(take_runs);
  counted_block made = {0};
  for (size_t warp = 0; warp < MAX_WARPS; warp++)
    made = (counted_block){plus(made.issued, by_warp[warp]), most(made.slowest, by_warp[warp])};
  memset(by_warp, 0, sizeof by_warp);
  arithmetic_add_block(made);
}

void arithmetic_add_block(counted_block added) {
  *ARRAY_APPEND(counted) = added;
}

const counted_block *arithmetic_counted(size_t *count) {
  *count = counted.count;
  return counted.items;
}

void arithmetic_end_turn(kernel_turn *turn) {
  const double blocks = (double)turn->usage.blocks, samples = fmax((double)counted.count, 1);
  const double waves = blocks / (double)turn->resident_blocks;
  instructions issued = {0}, slowest = {0}, slowest_added = {0};
  for (size_t i = 0; i < counted.count; i++) {
    issued = plus(issued, counted.items[i].issued);
    slowest = most(slowest, counted.items[i].slowest);
    slowest_added = plus(slowest_added, counted.items[i].slowest);
  }
  turn->usage.issued = times(issued, blocks / samples);
  turn->usage.serial = most(slowest, times(slowest_added, waves / samples));
  counted.count = 0;
}
