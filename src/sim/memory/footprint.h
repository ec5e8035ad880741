// Footprints: the very bytes that a stream's work touched, kept until everyone has waited for it.
#ifndef SIM_MEMORY_FOOTPRINT_H
#define SIM_MEMORY_FOOTPRINT_H

#include "sim/memory/allocation.h"
#include "sim/order/work.h"

typedef struct {
  access_kind kind;
  byte_set bytes;
  bool is_local;     // its atomics are atomic within their own GPU only
  bool gives_order;  // its atomics may signal that its other accesses are done
  place where;       // of one such access in a kernel; else unknown
} footprint;

// Checks the work against the footprints of other streams, and keeps its own. Takes over the bytes.
// Call once the work has stored its values and has been submitted. Leave a kernel's polls and
// atomics first, since they may order its other accesses.
void footprint_leave(work *by, allocation *in, footprint left);

// For a free that does not wait. `by` is NULL if the host makes it.
void footprint_check_free(const allocation *freed, const work *by, place where);

// Whether a host access anywhere in the range of offsets could race.
bool footprint_near(const allocation *in, size_t offset, size_t bytes, access_kind kind);

void footprint_check_host(allocation *in, memory_access access);

// Those of work that every thread has waited for.
void footprint_forget_awaited(allocation *in);
void footprint_forget_all(allocation *in);

#endif
