// Volatile and atomic accesses in kernels, which is where a thread may be waiting for another.
#ifndef SIM_GPU_POLLING_H
#define SIM_GPU_POLLING_H

#include <umsim/abi.h>

#include "sim/base/access.h"

// Before a block is taken to wait for something outside it. Each thread that can run adds its own.
enum { FEWEST_POLLS_TO_PARK = 16384, POLLS_A_THREAD = 4096 };

// Both let others run if need be, and then check the access, which must follow at once.
void polling_volatile(memory_access access);
void polling_atomic(memory_access access, umsim_scope scope, umsim_atomic_role role);

#endif
