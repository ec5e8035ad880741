// A GPU stops with all its threads alive. Here each would have finished before the next began, so
// under gdb threads are held at the start of a line, and woken once no other can run:
//
//   continue   A thread that comes to a breakpoint's line is held. When all have come, or wait, or
//              have returned, one runs into the breakpoint; under a condition, each does in turn.
//              Then all go on.
//   step       At each line the focus is held, while the lanes of its warp catch up. The others
//   stay
//              where they are, unless the focus waits for them at a barrier.
//   seek       Every thread is held at its next line, and the one that gdb asks for is woken.
//
// Only a thread that is told to MEET runs into a breakpoint. The rest jump over it.
#include "sim/gpu/debug/schedule.h"

#include <assert.h>

#include "sim/base/mode.h"
#include "sim/gpu/debug/detours.h"
#include "sim/gpu/steps.h"
#include "sim/gpu/warps.h"

typedef enum { GO_ON, MEET, LAND, LEAVE_BLOCK } verdict;
typedef enum { NO_BREAKPOINT, PLAIN_BREAKPOINT, CONDITIONAL_BREAKPOINT } breakpoint_kind;

static breakpoint_kind breakpoint_on(const void *line) {
  breakpoint_kind found = NO_BREAKPOINT;
  for (unsigned i = 0; i < umsim_gdb.breakpoint_count; i++)
    if (umsim_gdb.breakpoints[i].line == line)
      found = MAX(found, umsim_gdb.breakpoints[i].is_conditional ? CONDITIONAL_BREAKPOINT
                                                                 : PLAIN_BREAKPOINT);
  return found;
}

static bool has_lane(const uint32_t *warps, unsigned rank) {
  return warps[rank / SIM_WARP_SIZE] >> rank % SIM_WARP_SIZE & 1;
}

// NULL if the focus is in another block, or has returned.
static debug_thread *focus_in(debug_block *in) {
  const unsigned rank = umsim_gdb.focus_rank;
  const bool is_here = in->number == umsim_gdb.focus_block && rank < gpu_now.kernel->block_threads;
  return is_here && has_lane(in->of->live_lanes, rank) ? &in->threads[rank] : NULL;
}

static bool focus_waits(const block *in) {
  const unsigned rank = umsim_gdb.focus_rank;
  return has_lane(in->meetings.at_barrier, rank) || has_lane(in->meetings.at_exchange, rank) ||
         has_lane(in->meetings.at_tile, rank);
}

static bool is_in_focused_warp(unsigned rank) {
  return rank / SIM_WARP_SIZE == umsim_gdb.focus_rank / SIM_WARP_SIZE;
}

// As a GPU does, a divided warp first runs the lanes that are deeper in calls, or earlier in the
// code.
static bool is_behind(const debug_thread *lane, const debug_thread *focus) {
  if (lane->depth != focus->depth) return lane->depth > focus->depth;
  return (uintptr_t)lane->line < (uintptr_t)focus->line;
}

// Holding and waking ------------------------------------------------------------------------------

static void hold(debug_thread *self, line_hold where) {
  steps_await_loads(&gpu_now.steps);
  for (;;) {
    self->hold = where;
    block_suspend();
    if (self->verdict != LEAVE_BLOCK) return;
    self->hold = where;
    debug_put_block_aside();
  }
}

static void wake(debug_block *in, unsigned rank, verdict given) {
  assert(in->threads[rank].hold != HOLD_NONE);
  in->threads[rank].hold = HOLD_NONE;
  in->threads[rank].verdict = given;
  block_wake(rank / SIM_WARP_SIZE, 1U << rank % SIM_WARP_SIZE);
}

static bool wake_held(debug_block *in, bool only_focused_warp) {
  bool has_woken = false;
  for (unsigned rank = 0; rank < in->of->started; rank++) {
    if (!in->threads[rank].hold || (only_focused_warp && !is_in_focused_warp(rank))) continue;
    wake(in, rank, GO_ON);
    has_woken = true;
  }
  return has_woken;
}

static void mark_reported(debug_block *in, const void *line) {
  for (unsigned rank = 0; rank < in->of->started; rank++)
    in->threads[rank].is_reported |= in->threads[rank].line == line;
}

// Continuing --------------------------------------------------------------------------------------

static bool is_at_breakpoint(const debug_thread *held) {
  const breakpoint_kind kind = breakpoint_on(held->line);
  return kind == CONDITIONAL_BREAKPOINT || (kind == PLAIN_BREAKPOINT && !held->is_reported);
}

static bool try_breakpoint(debug_block *in, unsigned rank) {
  const debug_thread *held = &in->threads[rank];
  if (held->hold != HOLD_BEFORE) return false;
  if (breakpoint_on(held->line) == PLAIN_BREAKPOINT) mark_reported(in, held->line);
  debug_note_stop(held->line);
  wake(in, rank, MEET);
  return true;
}

static bool release_to_continue(debug_block *in) {
  const unsigned ready = in->of->ready_count;
  for (unsigned rank = 0; rank < in->of->started; rank++)
    if (in->threads[rank].hold && !is_at_breakpoint(&in->threads[rank])) wake(in, rank, GO_ON);
  if (in->of->ready_count > ready) return true;
  if (focus_in(in) && try_breakpoint(in, umsim_gdb.focus_rank)) return true;
  for (unsigned rank = 0; rank < in->of->started; rank++)
    if (try_breakpoint(in, rank)) return true;
  return wake_held(in, false);
}

// Stepping ----------------------------------------------------------------------------------------

static void wake_lanes_behind(debug_block *in, const debug_thread *focus, const void *left_line) {
  for (unsigned rank = 0; rank < in->of->started; rank++) {
    const debug_thread *lane = &in->threads[rank];
    if (is_in_focused_warp(rank) && lane->hold &&
        (lane->line == left_line || is_behind(lane, focus)))
      wake(in, rank, GO_ON);
  }
}

static bool holds_in_step(debug_block *in, const debug_thread *self, unsigned rank) {
  const debug_thread *focus = focus_in(in);
  if (!focus) return in->number == umsim_gdb.focus_block;
  if (self == focus) return true;
  return !focus_waits(in->of) &&
         !(focus->hold && is_in_focused_warp(rank) && is_behind(self, focus));
}

static bool release_to_step(debug_block *in) {
  const debug_thread *focus = focus_in(in);
  if (focus && focus->hold) {
    mark_reported(in, focus->line);
    wake(in, umsim_gdb.focus_rank, MEET);
    return true;
  }
  if (wake_held(in, true)) return true;
  const unsigned ready = in->of->ready_count;
  if (focus && has_lane(in->of->meetings.at_exchange, umsim_gdb.focus_rank))
    warps_release_active(in->of);
  return in->of->ready_count > ready || wake_held(in, false);
}

// Seeking -----------------------------------------------------------------------------------------

static bool holds_in_seek(const debug_block *in, const debug_thread *self) {
  return !in->gathers || !umsim_gdb.stop_line || self->line == umsim_gdb.stop_line ||
         is_at_breakpoint(self);
}

// If the focus is not held, another thread lands in its place. The lanes that were on the last line
// with a focus that has returned go after it.
static bool release_to_seek(debug_block *in) {
  if (in->gathers) mark_reported(in, umsim_gdb.stop_line);
  in->gathers = false;
  const debug_thread *focus = focus_in(in);
  if (in->number == umsim_gdb.focus_block && !focus && umsim_gdb.focus_rank < in->of->started) {
    const debug_thread *gone = &in->threads[umsim_gdb.focus_rank];
    const unsigned ready = in->of->ready_count;
    wake_lanes_behind(in, &(debug_thread){.depth = UINT32_MAX}, gone->line);
    if (in->of->ready_count > ready) return true;
  }
  unsigned rank = focus && focus->hold ? umsim_gdb.focus_rank : 0;
  while (rank < in->of->started && !in->threads[rank].hold) rank++;
  if (rank == in->of->started) return false;
  wake(in, rank, debug_seeks_elsewhere(in) ? LEAVE_BLOCK : LAND);
  return true;
}

static void stop_visiting(void) {
  tell_gdb(GDB_VISITING);
}

void debug_visit_focus(void) {
  gpu_thread *focus = gpu_now.block->threads[umsim_gdb.focus_rank];
  const launch_extent own_index = threadIdx;
  assert(focus != gpu_now.thread && focus->rank == umsim_gdb.focus_rank);
  threadIdx = focus->index;
  umsim_gdb.is_visiting = true;
  fiber_visit(&focus->fiber, stop_visiting);
  umsim_gdb.is_visiting = false;
  threadIdx = own_index;
}

// The hooks ---------------------------------------------------------------------------------------

bool debug_release(block *running) {
  if (!umsim_gdb.is_there) return false;
  debug_block *in = debug_running_block();
  assert(in->of == running);
  if (umsim_gdb.mode == GDB_STEPS) return release_to_step(in);
  return umsim_gdb.mode == GDB_SEEKS ? release_to_seek(in) : release_to_continue(in);
}

static void begin_kernel(const void *line) {
  umsim_gdb.first_line = line;
  if (umsim_gdb.breaks_on_launch && umsim_gdb.mode == GDB_CONTINUES) tell_gdb(GDB_LAUNCHED);
}

uint64_t umsim_before_line(const void *line) {
  if (!umsim_gdb.is_there || current_mode != MODE_KERNEL) return true;
  ENTER_SIMULATOR;
  debug_block *in = debug_running_block();
  const gpu_thread *running = gpu_now.thread;
  debug_thread *self = &in->threads[running->rank];
  const void *left_line = self->line;
  const char *top = running->stack + running->stack_bytes;
  *self = (debug_thread){line, (uint32_t)(top - (const char *)__builtin_frame_address(0)),
                         .is_reported = !left_line && debug_start_is_reported(in)};
  in->has_moved |= left_line != NULL;
  if (!umsim_gdb.first_line) begin_kernel(line);

  if (umsim_gdb.mode == GDB_CONTINUES && !breakpoint_on(line)) return true;
  if (umsim_gdb.mode == GDB_STEPS && self == focus_in(in)) wake_lanes_behind(in, self, left_line);
  if (umsim_gdb.mode == GDB_STEPS && !holds_in_step(in, self, running->rank)) return false;
  if (umsim_gdb.mode == GDB_SEEKS && !holds_in_seek(in, self)) return false;
  hold(self, HOLD_BEFORE);
  self->has_met = self->verdict == MEET;
  return self->has_met;
}

// gdb takes a thread that has landed back to the start of its line, so it comes here again.
void umsim_in_line(void) {
  if (!umsim_gdb.is_there || current_mode != MODE_KERNEL) return;
  ENTER_SIMULATOR;
  debug_block *in = debug_running_block();
  debug_thread *self = &in->threads[gpu_now.thread->rank];
  const bool steps_on = umsim_gdb.mode == GDB_STEPS && self == focus_in(in);
  if (self->has_met && !steps_on) hold(self, HOLD_PAST);
  while (self->verdict == LAND && focus_in(in) && focus_in(in) != self && focus_waits(in->of)) {
    debug_visit_focus();
    hold(self, HOLD_PAST);
  }
  self->has_met = self->verdict == LAND;
  self->verdict = GO_ON;
  if (self->has_met) tell_gdb(GDB_LANDED);
}
