// Shared memory. One block runs at a time, so all blocks use the same addresses.
#ifndef SIM_GPU_SHARED_H
#define SIM_GPU_SHARED_H

#include <umsim/abi.h>

#include "sim/gpu/races/cell.h"
#include "sim/report/report.h"

typedef struct shared_variable {
  uintptr_t start;
  size_t bytes;
  shadow cells;
  const char *name;  // NULL for the dynamic memory
  place where;
  uint64_t used_in;  // the number of the last launch that touched it
  stamp looked_at;   // the barrier after which is_all_written was found
  bool is_all_written;
} shared_variable;

// The usual case: bytes that this block has written, and nobody else has touched since the last
// barrier. Returns false for any other, which shared_access must then see.
SIM_INLINE bool shared_check_quickly(access_site *site, size_t offset, size_t bytes,
                                     const void *stored) {
  shadow *in = site->shadow;
  const bool is_written = shadow_has_changed(in, offset >> in->shift);
  if (in->deferred.count > 0 || (!stored && !is_written)) return false;
  if (stored) in->last_store = gpu_now.mine;
  return race_see_quickly(
      site, offset, bytes, stored,
      stored && (!is_written || race_bytes_differ(stored, site->start + offset, bytes)));
}

// Lets the hooks serve the rest of the variable that the site remembers.
void shared_arm(access_site *site, size_t bytes);

// Both take an access that lies within the variable; the first a plain or a volatile one.
void shared_access(shared_variable *in, memory_access access);
void shared_atomic(shared_variable *in, memory_access access, umsim_atomic_role role);

// Whether the running block has written every byte, as of the first call since its last barrier.
bool shared_is_all_written(shared_variable *in);

void shared_add(const umsim_variable *declared);
void shared_set_dynamic_bytes(size_t bytes);

// Reports what the running block has left open.
void shared_leave_block(void);

struct saved_shared;

// A parked block keeps the values of its kernel's variables. Restoring frees what was saved.
struct saved_shared *shared_save(void);
void shared_restore(struct saved_shared *saved);

// The variable that the address is in or nearest to, or NULL if it is not shared memory's.
shared_variable *shared_variable_near(uintptr_t address);

// "shared memory 'tile'"
um_text describe_shared(const shared_variable *in);
void note_shared(report *draft, const shared_variable *in);
void report_beyond_shared(const shared_variable *in, memory_access access);

#endif
