// A thread that polls is waiting for another, which cannot run here until it makes way. So a poll
// lets the block's other threads go first, and when all that can run have long seen nothing new,
// the block is parked: what it waits for must come from another block, another kernel or the host.
#include "sim/gpu/polling.h"

#include "sim/base/mode.h"
#include "sim/gpu/debug/schedule.h"
#include "sim/gpu/global.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/locate.h"
#include "sim/gpu/races/signals.h"
#include "sim/gpu/shared.h"
#include "sim/gpu/thread_mistakes.h"
#include "sim/gpu/warps.h"
#include "sim/gpu/watchdog.h"

enum {
  IDLE_WEIGHT = 256,              // a poll that sees nothing new, against any other
  SYSTEM_ATOMICS_PER_TURN = 2048  // before the host and other GPUs have theirs
};

static uint64_t value_at(memory_access access) {
  uint64_t value = 0;
  if (access.bytes == sizeof(uint32_t)) return *(const uint32_t *)access.address;
  memcpy(&value, (const void *)access.address, MIN(access.bytes, sizeof value));
  return value;
}

// Whether the thread's last poll was this same one.
static bool is_repeated(memory_access access) {
  const gpu_thread *self = gpu_now.thread;
  return self->last_poll.code == access.code && self->last_poll.address == access.address;
}

// Whether it has seen nothing new since, and done nothing else.
static bool is_idle(memory_access access) {
  const gpu_thread *self = gpu_now.thread;
  return self->last_poll.code && self->last_poll.address == access.address &&
         self->last_poll.value == value_at(access) && self->last_poll.step == gpu_now.steps.step &&
         !gpu_now.steps.is_loading;
}

// Waiting takes as long as what is waited for, so an idle poll takes no steps of its own.
static void remember_poll(memory_access access, bool was_idle) {
  gpu_thread *self = gpu_now.thread;
  steps_await_loads(&gpu_now.steps);
  if (was_idle) gpu_now.steps.step = self->last_poll.step;
  self->last_poll.code = access.code;
  self->last_poll.address = access.address;
  self->last_poll.value = value_at(access);
  self->last_poll.step = gpu_now.steps.step;
}

static void count_poll(bool idle) {
  block *b = gpu_now.block;
  const unsigned able_to_run = b->ready_count + gpu_now.kernel->block_threads - b->started;
  b->idle_polls += idle ? IDLE_WEIGHT : 1;
  if (b->idle_polls < FEWEST_POLLS_TO_PARK + POLLS_A_THREAD * able_to_run) return;
  watchdog_check();
  b->idle_polls = 0;
  if (debug_release(b)) return;
  warps_release_active(b);
  gpu_now.kernel->has_waited = true;
  block_park(WORK_STALLED);
}

// Only an atomic that counts has seen the others on its place: atomicMax may have seen a few.
static void hear(const region *in, memory_access access) {
  signals_hear(in, access.address);
  if (!site_of(access)->narrows)
    race_see_count(in->global ? &in->global->cells : &in->shared->cells,
                   access.address - in->range.start, access.bytes);
}

// A multiprocessor keeps a thread's accesses to shared memory in order, so a flag or a lock there
// needs no fence.
static void give(const region *in, memory_access access) {
  if (in->shared && access.kind == ACCESS_SIGNAL) signals_fence(UMSIM_SCOPE_BLOCK);
  signals_give(in, access.address);
}

// Yielding at each one keeps the lanes of a warp together, as the oldest GPUs did.
void polling_volatile(memory_access access) {
  const region *in = locate(access);
  if (!in || (!in->global && !in->shared)) return;
  const bool is_global = in->global, polls = access.kind == ACCESS_POLL;
  const bool idle = polls && is_idle(access);
  umsim_site *site = &site_of(access)->facts;
  if (polls && (is_global || is_repeated(access))) site->flags |= UMSIM_SITE_WAITS;
  gpu_now.kernel->has_signalled |= is_global || site->flags & UMSIM_SITE_WAITS;
  if (polls && (idle || is_global)) count_poll(idle);
  steps_await_loads(&gpu_now.steps);
  block_yield();
  in = locate(access);  // others have run, so the first answer may be out of date
  if (!in) return;
  if (is_global)
    global_access(in, access);
  else
    shared_access(in->shared, access);
  if (polls) {
    if (site->flags & UMSIM_SITE_WAITS) hear(in, access);
    remember_poll(access, idle);
  } else {
    give(in, access);
    gpu_now.thread->last_poll.code = NULL;
  }
}

void polling_atomic(memory_access access, umsim_scope scope, umsim_atomic_role role) {
  static unsigned system_atomics;
  if (!locate(access)) return;
  const bool polls = site_of(access)->facts.flags & UMSIM_SITE_USED || role == UMSIM_EXCHANGES;
  const bool idle = polls && is_idle(access);
  gpu_now.kernel->has_signalled |= role == UMSIM_EXCHANGES;
  if (polls) count_poll(idle);
  if (scope == UMSIM_SCOPE_SYSTEM && ++system_atomics % SYSTEM_ATOMICS_PER_TURN == 0)
    block_park(WORK_PAUSED);
  else if (idle || steps_go_is_over(&gpu_now.steps))
    block_yield();
  const region *in = locate(access);
  if (!in) return;
  if (in->global) global_atomic(in, access, scope, role);
  if (in->shared) shared_atomic(in->shared, access, role);
  if ((in->global || in->shared) && site_of(access)->facts.flags & UMSIM_SITE_USED)
    hear(in, access);
  if (in->global || in->shared) give(in, access);
  remember_poll(access, false);
}

void umsim_fence(umsim_site *site, umsim_scope scope) {
  ENTER_SIMULATOR;
  require_kernel(outer_mode, site);
  gpu_now.kernel->has_signalled = true;
  signals_fence(scope);
}
