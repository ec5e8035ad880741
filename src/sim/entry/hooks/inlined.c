// The hooks that umcc inlines into a program: clang compiles this file to IR, for cc/pass/pass.c.
// Each takes the usual case, and leaves any other to the full form in access.c.
#include "sim/entry/hooks/inlined.h"

#include "sim/gpu/access.h"
#include "sim/gpu/block.h"
#include "sim/gpu/lockstep/hooks.h"
#include "sim/gpu/lockstep/lockstep.h"
#include "sim/gpu/thread_mistakes.h"

#define USUALLY(condition) __builtin_expect(condition, 1)

// The GPU -----------------------------------------------------------------------------------------

// The usual load is from an array that needs no check. With the checks on, no store is so easy.
void umsim_load(access_site *site, const void *address, size_t bytes, size_t alignment,
                int is_swept) {
  if (is_swept) return;
  const size_t offset = (uintptr_t)address - site->start;
  if (alignment > bytes && !USUALLY((uintptr_t)address % alignment == 0))
    umsim_gpu_access(&site->facts, address, bytes, ACCESS_READ, alignment, NULL);
  else if (USUALLY(element_at(offset, bytes) < site->counted_elements &&
                   global_is_usual(site, offset, false)))
    global_count_usual(site, offset, bytes, false);
#define LOAD_CHECKED(size) else if (bytes == (size)) umsim_load_##size(site, address, alignment);
  FOR_EACH_USUAL_SIZE(LOAD_CHECKED)
}

void umsim_store(access_site *site, const void *address, size_t bytes, size_t alignment,
                 int is_swept, const void *stored) {
  if (is_swept) return;
  if (alignment > bytes && !USUALLY((uintptr_t)address % alignment == 0))
    umsim_gpu_access(&site->facts, address, bytes, ACCESS_WRITE, alignment, stored);
#define STORE_CHECKED(size) \
  else if (bytes == (size)) umsim_store_##size(site, address, alignment, stored);
  FOR_EACH_USUAL_SIZE(STORE_CHECKED)
}

int64_t umsim_further_turns(int64_t distance, int64_t stride, int reaches_limit) {
  enum { MOST = 1023 };
  const int64_t room = (stride < 0 ? -distance : distance) - !reaches_limit;
  if (stride == 0 || room < 0) return 0;
  return MIN(stride == 1 ? room : room / (stride < 0 ? -stride : stride), MOST);
}

void *umsim_frame(void) {
  return gpu_now.frame->values;
}

unsigned umsim_resume_point(void) {
  return gpu_now.frame->resume_point;
}

unsigned umsim_barrier_result(void) {
  return gpu_now.block->meetings.last_agreed;
}

void umsim_avoid_barrier(const umsim_site *barrier, int avoids) {
  if (!avoids) return;
  gpu_now.thread->avoided = barrier;
  gpu_now.thread->avoided_count++;
}

void umsim_atomic_end(volatile void *address, size_t bytes, uint64_t bits) {
  memcpy((void *)address, &bits, bytes);
}

void umsim_require(umsim_site *site, int holds, umsim_requirement kind, const char *name,
                   int64_t offset, size_t bytes) {
  if (!USUALLY(holds)) umsim_fail_requirement(site, kind, name, offset, bytes);
}

void umsim_count(uint64_t *runs) {
  if (!USUALLY(!gpu_now.is_counted)) runs[gpu_now.thread->rank]++;
}

unsigned umsim_path_depth(void) {
  return gpu_now.thread->path_depth;
}

void umsim_path_put(unsigned index, uint32_t number) {
  gpu_now.thread->path_depth = index + 1;
  if (index < LONGEST_PATH) gpu_now.thread->path[index] = number;
}

// The upper byte of `limits` has the bits that number a lane's section, and the lower its last
// lane.
unsigned umsim_source_of_lane(int own, umsim_shuffle_mode mode, unsigned offset, unsigned limits) {
  const int by = (int)(offset % 32), section = (int)(limits >> 8 & 31);
  const int limit = (own & section) | ((int)(limits % 32) & ~section);
  const int source = mode == UMSIM_UP          ? own - by
                     : mode == UMSIM_DOWN      ? own + by
                     : mode == UMSIM_BUTTERFLY ? own ^ by
                                               : (own & section) | (by & ~section);
  return (unsigned)((mode == UMSIM_UP ? source >= limit : source <= limit) ? source : 32 + own);
}

unsigned umsim_source_lane(umsim_shuffle_mode mode, unsigned offset, unsigned limits) {
  return umsim_source_of_lane((int)(gpu_now.thread->rank % 32), mode, offset, limits);
}

const void *umsim_warp_access(access_site *site, access_kind kind, size_t bytes, uint32_t lanes,
                              uintptr_t base, int64_t scale, const int32_t *indices,
                              uint64_t extra) {
  if (!USUALLY(site->warp_hook != NULL)) umsim_choose_warp_hook(site, kind, bytes, scale);
  return site->warp_hook(site, lanes, base, indices, extra);
}

void umsim_warp_require(uint32_t failing_lanes) {
  if (!USUALLY(!failing_lanes)) umsim_give_up();
}

void umsim_warp_count(uint64_t *runs, uint32_t lanes) {
  if (!USUALLY(!gpu_now.is_counted)) umsim_warp_count_runs(runs, lanes);
}

void umsim_warp_goes_round(void) {
  if (!USUALLY(gpu_now.idle_ticks == 0)) umsim_warp_takes_long();
}

// The host ----------------------------------------------------------------------------------------

void umsim_host_spend(int64_t cost, int looks) {
  host_allowance.accesses_left -= cost;
  if (looks && !USUALLY(host_allowance.accesses_left >= 0)) umsim_host_take_turns();
}

void umsim_host_settle(int64_t *owed) {
  host_allowance.accesses_left -= *owed;
  *owed = 0;
}

void umsim_host_owe(int64_t *owed, int64_t cost, int looks) {
  *owed += cost;
  if (!looks || USUALLY(*owed <= host_allowance.accesses_left)) return;
  umsim_host_settle(owed);
  umsim_host_take_turns();
}

void umsim_host_access_inline(int64_t *owed, host_slot *slot, const void *address, size_t bytes,
                              unsigned lanes, access_kind kind) {
  if (USUALLY((uintptr_t)address - slot->start < slot->room)) return;
  umsim_host_settle(owed);
  umsim_host_access(slot, address, bytes, lanes, kind);
}
