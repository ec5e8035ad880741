// Threads can order their accesses without a barrier. One stores its data, makes a fence, and then
// changes a flag, a count or a lock; another sees that change, and then uses the data:
//
//   block 0   part[0] = sum;  __threadfence();  atomicAdd(&done, 1);
//             ^ covered       ^ a release       ^ gives it, at tick 9
//   block 1   if (atomicAdd(&done, 1) == 1) use(part[0]);
//                 ^ hears tick 9
//
// A release keeps its thread's outlook, which tells what it covers; whatever comes after the fence
// is not. To stay short, a thread that has heard a tick knows all releases given until then, at any
// place. That includes all that the giver had heard itself.
#include "sim/gpu/races/signals.h"

#include "sim/base/key_set.h"
#include "sim/gpu/global.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/shared.h"

enum { PLACE_BITS = 16, MOST_RELEASES = 1 << 19 };
static const stamp NOT_GIVEN = UINT64_MAX;

typedef struct {
  stamp tick;  // of its fence
  stamp given;
  bool reaches_other_blocks;
  outlook covers;
} release;

static ARRAY_OF(release) releases;       // of this turn, by tick
static ARRAY_OF(size_t) to_give;         // the running block's that no signal has followed yet
static size_t blocks_first;              // the running block's start among them
static stamp forgotten_until;            // the releases that have been dropped
static stamp given_at[1 << PLACE_BITS];  // places that share an entry are taken for one

// It must not depend on where the host has put the memory.
static stamp *place_of(const region *in, uintptr_t address) {
  const uint64_t memory = in->global ? in->global->of->serial : in->shared->bytes + UINT32_MAX;
  return &given_at[key_with(key_with(0, memory), address - in->range.start) >> (64 - PLACE_BITS)];
}

void signals_fence(umsim_scope scope) {
  gpu_thread *self = gpu_now.thread;
  if (!sim_get_settings()->checks) return;
  const outlook covers = outlook_now();
  self->fence_tick = stamps_next_tick();
  gpu_now.mine = self->fence_tick + (stamp)self->rank * STAMP_RANK;
  *ARRAY_APPEND(to_give) = releases.count;
  *ARRAY_APPEND(releases) =
      (release){self->fence_tick, NOT_GIVEN, scope != UMSIM_SCOPE_BLOCK, covers};
}

// The fence may be another thread's, with a barrier in between.
void signals_give(const region *in, uintptr_t address) {
  if (to_give.count == 0 && gpu_now.thread->heard == 0) return;
  const outlook view = outlook_now();
  const stamp tick = stamps_next_tick();
  stamp *given = place_of(in, address);
  size_t kept = 0;
  *given = MAX(*given, gpu_now.thread->heard);
  for (size_t i = 0; i < to_give.count; i++) {
    release *each = &releases.items[to_give.items[i]];
    if (outlook_has(&view, each->tick + (stamp)each->covers.rank * STAMP_RANK))
      *given = each->given = tick;
    else
      to_give.items[kept++] = to_give.items[i];
  }
  to_give.count = kept;
}

void signals_hear(const region *in, uintptr_t address) {
  gpu_thread *self = gpu_now.thread;
  gpu_now.block->has_listened = true;
  if (releases.count == 0) return;
  self->heard = MAX(self->heard, *place_of(in, address));
  gpu_now.block->heard_by_any = MAX(gpu_now.block->heard_by_any, self->heard);
}

void signals_pass_barrier(void) {
  gpu_now.block->heard_by_all = gpu_now.block->heard_by_any;
}

static bool tells_of(const release *one, stamp earlier, stamp heard) {
  return one->given <= heard && (one->reaches_other_blocks || !(earlier & STAMP_FOREIGN)) &&
         outlook_has(&one->covers, earlier & ~STAMP_FOREIGN);
}

bool signals_have_told_of(stamp earlier) {
  const stamp heard = MAX(gpu_now.thread->heard, gpu_now.block->heard_by_all);
  const stamp when = earlier & ~STAMP_FOREIGN;
  if (heard == 0 || when < STAMP_TICK || releases.count == 0) return false;
  if (when < forgotten_until) return true;
  if (tells_of(&releases.items[releases.count - 1], earlier, heard)) return true;  // as for a lock
  for (size_t i = ARRAY_COUNT_UP_TO(releases, when);
       i < releases.count && releases.items[i].covers.block <= when; i++)
    if (tells_of(&releases.items[i], earlier, heard)) return true;
  return false;
}

bool signals_have_releases(void) {
  return releases.count > 0;
}

bool signals_lack_fence(void) {
  for (size_t i = 0; i < releases.count; i++)
    if (releases.items[i].reaches_other_blocks) return false;
  return gpu_now.block->has_listened;
}

static void forget_older_half(void) {
  const size_t dropped = releases.count / 2;
  forgotten_until = releases.items[dropped].tick;
  releases.count -= dropped;
  memmove(releases.items, releases.items + dropped, releases.count * sizeof(release));
}

stamp signals_end_block(void) {
  size_t kept = blocks_first;
  for (size_t i = blocks_first; i < releases.count; i++)
    if (releases.items[i].given != NOT_GIVEN && releases.items[i].reaches_other_blocks)
      releases.items[kept++] = releases.items[i];
  const stamp last = kept > blocks_first ? releases.items[kept - 1].tick : 0;
  releases.count = kept;
  if (kept > MOST_RELEASES) forget_older_half();
  blocks_first = releases.count;
  to_give.count = 0;
  return last;
}

void signals_end_turn(void) {
  releases.count = blocks_first = 0;
}
