// Runs a block's threads on fibers. A thread that returns leaves its fiber to the next one, so a
// kernel whose threads never wait needs only one. A thread that must wait keeps its fiber, and
// switches straight to the next thread that is ready:
//
//   launcher -> thread 0 -> barrier -> thread 1 -> barrier -> thread 0 -> return -> ... -> launcher
//
// In most kernels a thread returns at a barrier too, and leaves a small frame. Once all have come,
// a new round begins, in which each is called again and goes on from there.
#include "sim/gpu/block.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/base/mode.h"
#include "sim/gpu/built_ins.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/lockstep/bets.h"
#include "sim/gpu/lockstep/lockstep.h"
#include "sim/gpu/meetings.h"
#include "sim/gpu/parking.h"
#include "sim/gpu/races/in_flight.h"
#include "sim/gpu/races/signals.h"
#include "sim/gpu/shared.h"
#include "sim/gpu/stacks.h"
#include "sim/gpu/steps.h"
#include "sim/gpu/watchdog.h"

gpu_state gpu_now;

static fiber launcher;
static block *spare_block;

SIM_INLINE void enter(gpu_thread *thread, stamp tick) {
  gpu_now.thread = thread;
  gpu_now.stack = (uintptr_t)thread->stack;
  gpu_now.mine = tick + (stamp)thread->rank * STAMP_RANK;
  steps_begin_go(&gpu_now.steps, thread->step);
  threadIdx = thread->index;
}

// Returns false for a thread that has ended in an earlier round.
SIM_INLINE bool take_up(const block *b, gpu_thread *thread) {
  thread_frame *frame = gpu_now.frame = block_frame(b, thread->rank);
  if (!b->is_later_round) {
    frame->resume_point = 0;
    return true;
  }
  thread->step = b->meetings.released_step;
  thread->slept = frame->slept;
  thread->avoided_count = frame->avoided_count;
  thread->avoided = NULL;
  return b->live_lanes[thread->rank / SIM_WARP_SIZE] >> thread->rank % SIM_WARP_SIZE & 1;
}

// Until a thread has met others, the tick of the last barrier serves for its stamp.
SIM_INLINE void run_next_thread(kernel *k, block *b, gpu_thread *thread) {
  const unsigned rank = b->started++;
  thread->index = b->next_thread;
  thread->rank = rank;
  thread->step = k->wave_step;
  thread->slept = 0;
  thread->heard = 0;
  thread->avoided_count = 0;
  thread->last_poll.code = NULL;
  extent_count_on(&b->next_thread, blockDim);
  if (b->frame_bytes && !take_up(b, thread)) return;
  enter(thread, gpu_now.barrier);

  current_mode = MODE_KERNEL;
  k->launch.kernel->run_thread(k->launch.closure);
  current_mode = MODE_SIMULATOR;

  if (thread->has_arrived) {
    thread->has_arrived = false;
    return;
  }
  k->latest_step = MAX(k->latest_step, gpu_now.steps.step);
  b->live--;
  b->live_lanes[rank / SIM_WARP_SIZE] &= ~(1U << rank % SIM_WARP_SIZE);
  b->idle_polls = 0;
  gpu_now.idle_ticks = 0;
  if (thread->avoided_count > b->avoided_count && thread->avoided)
    b->avoided = thread->avoided, b->avoided_count = thread->avoided_count;
  if (meetings_are_awaited(&b->meetings)) meetings_see_return(b, rank);
}

static void serve(void);

// Threads that have not started come first, so that the ring stays in the order of ranks.
SIM_INLINE gpu_thread *next_to_run(block *b) {
  if (b->started < gpu_now.kernel->block_threads) return stacks_take(serve);
  if (b->ready_count == 0) meetings_resolve(b);
  b->ready_count--;
  if (b->ready_count > 1) {  // a thousand threads' frames do not fit in the nearest cache
    __builtin_prefetch(b->threads[b->ready[(b->first_ready + 2) % SIM_MAX_BLOCK_THREADS]]);
    const char *frames =
        b->threads[b->ready[(b->first_ready + 1) % SIM_MAX_BLOCK_THREADS]]->fiber.suspended_at;
    for (size_t line = 0; line < 4; line++) __builtin_prefetch(frames + 64 * line);
  }
  return b->threads[b->ready[b->first_ready++ % SIM_MAX_BLOCK_THREADS]];
}

SIM_INLINE void switch_to(fiber *from, gpu_thread *next) {
  gpu_now.thread = next;
  if (&next->fiber != from) fiber_switch(from, &next->fiber);
}

// The life of a fiber.
static void serve(void) {
  gpu_thread *self = gpu_now.thread;
  for (;;) {
    kernel *k = gpu_now.kernel;
    block *b = gpu_now.block;
    while (b->started < k->block_threads) run_next_thread(k, b, self);
    stacks_give_back(self);
    if (b->live == 0)
      fiber_switch(&self->fiber, &launcher);
    else
      switch_to(&self->fiber, next_to_run(b));
  }
}

SIM_INLINE gpu_thread *leave(void) {
  gpu_thread *self = gpu_now.thread;
  self->step = gpu_now.steps.step;
  gpu_now.block->threads[self->rank] = self;
  return self;
}

SIM_INLINE void come_back(gpu_thread *self) {
  enter(self, MAX(MAX(gpu_now.barrier, self->fence_tick), MAX(self->warp_tick, self->tile_tick)));
}

void block_suspend(void) {
  gpu_thread *self = leave();
  switch_to(&self->fiber, next_to_run(gpu_now.block));
  come_back(self);
}

void block_wake(unsigned warp, uint32_t lanes) {
  block *b = gpu_now.block;
  unsigned end = b->first_ready + b->ready_count;
  for (; lanes; lanes &= lanes - 1)
    b->ready[end++ % SIM_MAX_BLOCK_THREADS] =
        (uint16_t)(warp * SIM_WARP_SIZE + (unsigned)__builtin_ctz(lanes));
  b->ready_count = end - b->first_ready;
  assert(b->ready_count <= b->live);
}

static void wake_self(void) {
  block_wake(gpu_now.thread->rank / SIM_WARP_SIZE, 1U << gpu_now.thread->rank % SIM_WARP_SIZE);
}

void block_yield(void) {
  if (gpu_now.idle_ticks > 0) watchdog_check();
  wake_self();
  block_suspend();
}

void block_park(work_state reason) {
  gpu_thread *self = leave();
  wake_self();
  gpu_now.kernel->latest_step = MAX(gpu_now.kernel->latest_step, self->step);
  gpu_now.block->stopped_as = reason;
  fiber_switch(&self->fiber, &launcher);
  come_back(self);
}

static void make_frames(block *b, unsigned threads, size_t value_bytes) {
  if (value_bytes == 0) return;
  b->frame_bytes = ROUND_UP(sizeof(thread_frame) + value_bytes, _Alignof(thread_frame));
  if (b->frames_room >= threads * b->frame_bytes) return;
  b->frames_room = threads * b->frame_bytes;
  b->frames = sim_resized(b->frames, b->frames_room);
}

static void free_block(block *b) {
  if (b) free(b->frames);
  free(b);
}

block *block_create(uint64_t number) {
  const launch_extent grid = gpu_now.kernel->launch.grid;
  const unsigned threads = gpu_now.kernel->block_threads;
  block *b = spare_block ? spare_block : sim_zeroed(1, sizeof *b);
  spare_block = NULL;
  memset(b, 0, offsetof(block, threads));
  b->number = number;
  b->index = (launch_extent){(unsigned)(number % grid.x), (unsigned)(number / grid.x % grid.y),
                             (unsigned)(number / grid.x / grid.y)};
  b->live = threads;
  make_frames(b, threads, gpu_now.kernel->launch.kernel->frame_bytes);
  for (unsigned first = 0; first < threads; first += SIM_WARP_SIZE)
    b->live_lanes[first / SIM_WARP_SIZE] = UINT32_MAX >> (32 - MIN(threads - first, 32));
  return b;
}

static void run_threads(block *running) {
  gpu_now.block = running;
  running->idle_polls = 0;
  running->was_parked = running->parked != NULL;
  stamps_begin_block();
  if (running->parked) parking_bring_back(running);

  switch_to(&launcher, next_to_run(running));

  gpu_now.thread = NULL;
  shared_leave_block();
  in_flight_end_block();
  shadows_end_block(signals_end_block());
  gpu_now.block = NULL;
}

work_state block_run(block *running) {
  assert(running->live > 0 && !gpu_now.block);
  gridDim = gpu_now.kernel->launch.grid;
  blockDim = gpu_now.kernel->launch.block;
  blockIdx = running->index;
  const bool has_won =
      !running->parked && bets_begin_block() && lockstep_run_block(running->number);
  if (has_won)
    running->live = 0;
  else
    run_threads(running);
  bets_end_block(has_won);
  if (running->live > 0) {
    parking_put_away(running);
    return running->stopped_as;
  }
  free_block(spare_block);
  spare_block = running;
  return WORK_DONE;
}

void block_discard(block *parked) {
  parking_discard(parked);
  free_block(parked);
}
