// What the running kernel does to global memory.
#ifndef SIM_GPU_GLOBAL_H
#define SIM_GPU_GLOBAL_H

#include <umsim/abi.h>
#include <umsim/observe.h>

#include "sim/base/mode.h"
#include "sim/gpu/races/cell.h"
#include "sim/gpu/sample.h"
#include "sim/gpu/steps.h"

// One kind of access to an operand.
typedef struct {
  const access_site *first_site;  // NULL if there has been none
  paging_access need;
  uint64_t atomics;
  uint64_t owed_atomics;   // of a block that may yet be undone
  bool has_local_atomics;  // of less than system scope
  coalescing sample;
} operand_use;

// An allocation that the kernel has touched in this turn.
typedef struct operand {
  allocation *of;
  size_t number;
  operand_use uses[ACCESS_KINDS];
  bool is_watched;  // for races, since the kernel may store to it
  bool is_stored_to, has_compared_load;
  shadow cells;
} operand;

operand *global_operand(allocation *of);
operand *global_operand_at(size_t number);  // NULL beyond the last

// Accesses at an even pace, in steps that their page's visits are not known to have.
typedef struct {
  allocation *of;
  access_kind kind;
  access_site *site;
  size_t offset;
  uint64_t step, last_step, times, block;
} global_visit;

void global_note_visit(const global_visit *visit);

// Whether an access would be part of a visit that has been noted, and of the thread's present go.
SIM_INLINE bool global_is_usual(const access_site *site, size_t offset, bool stores) {
  const page_touches *page = &site->pages[offset / PAGING_PAGE_BYTES];
  if (!steps_advance(&gpu_now.steps, site->burst, stores))
    return touches_cover(page, gpu_now.steps.step);
  return touches_cover(page, gpu_now.steps.step + 1) && !steps_go_is_over(&gpu_now.steps);
}

// Makes an access usual if it only lengthens a visit. A partner must tell of that too.
SIM_INLINE bool global_make_usual(const access_site *site, size_t offset, bool stores) {
  if (global_is_usual(site, offset, stores)) return true;
  if (is_partner || steps_must_make_way(&gpu_now.steps, site->burst, stores)) return false;
  return touches_lengthen_last(&site->pages[offset / PAGING_PAGE_BYTES],
                               steps_next(&gpu_now.steps, site->burst, stores));
}

// For an aligned access of up to 16 bytes.
SIM_INLINE void global_mark_bits(uint8_t *all, size_t offset, size_t bytes) {
  uint8_t *bits = &all[offset / 8];
  if (bytes > 8) bits[1] = UINT8_MAX;
  if (bytes >= 8)
    bits[0] = UINT8_MAX;
  else if (__builtin_expect(bits[0] != UINT8_MAX, 0))  // a needless store holds up the next load
    bits[0] |= (uint8_t)(((1U << bytes) - 1) << (offset & (8 - bytes)));
}

SIM_INLINE void global_count_usual(access_site *site, size_t offset, size_t bytes, bool stores) {
  steps_take(&gpu_now.steps, &site->burst, stores);
  site->pages[offset / PAGING_PAGE_BYTES].bytes += bytes;
  global_mark_bits(site->bits, offset, bytes);
}

// The checks of a usual access on PATH_GLOBAL_CHECKED; `stored` is NULL for a load. Returns false
// if they have anything to look into, and then global_access must see it.
SIM_INLINE bool global_check_quickly(access_site *site, size_t offset, size_t bytes,
                                     const void *stored) {
  uint64_t *written = site->written;
  const uint64_t mask = word_mask(offset, offset + bytes);
  const bool is_written = !written || written[offset / WORD_BYTES] & mask;
  if (!stored)
    return is_written && (!site->shadow || race_see_quickly(site, offset, bytes, false, false));
  const bool changes = !is_written || race_bytes_differ(stored, site->start + offset, bytes);
  if (site->shadow && !race_see_quickly(site, offset, bytes, true, changes)) return false;
  if (written) written[offset / WORD_BYTES] |= mask;
  return true;
}

// Lets the hooks serve the rest of the region that the site remembers.
void global_arm(access_site *site, access_kind kind, size_t bytes);

void global_access(const region *in, memory_access access);
void global_atomic(const region *in, memory_access access, umsim_scope scope,
                   umsim_atomic_role role);

// See umsim_watch_kernels.
void global_set_watcher(void (*watch)(const umsim_access *access));
bool global_has_watcher(void);

// Ends a turn: completes `turn` with the traffic and the visits, submits it, and leaves footprints.
struct kernel;
void global_submit(struct kernel *ended, kernel_turn *turn, bool gives_order);

#endif
