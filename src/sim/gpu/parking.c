// A GPU holds hundreds of thousands of threads that can wait for each other, as at a grid barrier.
// A process cannot have that many stacks. But a waiting thread uses only a few hundred bytes at the
// top of its own, so parking copies those away, and the next block uses the same stacks:
//
//   stack 0   [ unused ........... | frames ] --+
//   stack 1   [ unused ......... | frames   ] --+--> one buffer, kept with the shared memory
//
// Frames hold pointers to each other, so each goes back to the very address that it came from.
#include "sim/gpu/parking.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/base/support.h"
#include "sim/gpu/shared.h"
#include "sim/gpu/stacks.h"

typedef struct parked_state {
  ARRAY_OF(gpu_thread *) threads;
  struct saved_shared *shared;
  char *buffer;  // for each thread, its gpu_thread and then its frames
} parked_state;

static size_t frame_bytes(const gpu_thread *thread) {
  const char *lowest = thread->fiber.suspended_at;
  assert(lowest >= thread->stack && lowest < thread->stack + thread->stack_bytes);
  return (size_t)(thread->stack + thread->stack_bytes - lowest);
}

// AddressSanitizer marks gaps in the frames on a stack, which would stop the copy.
static void *frames_of(const gpu_thread *thread) {
  ASAN_UNPOISON_MEMORY_REGION(thread->fiber.suspended_at, frame_bytes(thread));
  return thread->fiber.suspended_at;
}

void parking_put_away(block *stopped) {
  assert(!stopped->parked);
  parked_state *state = sim_zeroed(1, sizeof *state);
  size_t bytes = 0;
  for (unsigned rank = 0; rank < stopped->started; rank++) {
    const unsigned warp = rank / SIM_WARP_SIZE;
    const uint32_t without_stack = stopped->frame_bytes ? stopped->meetings.at_barrier[warp] : 0;
    if (!((stopped->live_lanes[warp] & ~without_stack) >> rank % SIM_WARP_SIZE & 1)) continue;
    *ARRAY_APPEND(state->threads) = stopped->threads[rank];
    bytes += sizeof(gpu_thread) + frame_bytes(stopped->threads[rank]);
  }
  state->buffer = sim_resized(NULL, bytes + 1);
  char *to = state->buffer;
  for (size_t i = 0; i < state->threads.count; i++) {
    gpu_thread *thread = state->threads.items[i];
    memcpy(to, thread, sizeof *thread);
    memcpy(to + sizeof *thread, frames_of(thread), frame_bytes(thread));
    to += sizeof *thread + frame_bytes(thread);
    stacks_clear(thread);
  }
  state->shared = shared_save();
  stopped->parked = state;
}

void parking_bring_back(block *parked) {
  const parked_state *state = parked->parked;
  const char *from = state->buffer;
  stacks_take_these(state->threads.items, state->threads.count);
  for (size_t i = 0; i < state->threads.count; i++) {
    gpu_thread *thread = state->threads.items[i];
    memcpy(thread, from, sizeof *thread);
    memcpy(frames_of(thread), from + sizeof *thread, frame_bytes(thread));
    from += sizeof *thread + frame_bytes(thread);
  }
  parking_discard(parked);
}

// Restoring shared memory is also how it is freed, and harms no block, as none is running.
void parking_discard(block *parked) {
  shared_restore(parked->parked->shared);
  free(parked->parked->threads.items);
  free(parked->parked->buffer);
  free(parked->parked);
  parked->parked = NULL;
}
