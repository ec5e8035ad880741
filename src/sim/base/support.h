// The simulator's own memory. Running out of it ends the run with a message.
#ifndef SIM_BASE_SUPPORT_H
#define SIM_BASE_SUPPORT_H

#include <stddef.h>
#include <string.h>

#include "sim/base/array.h"

// For what runs at every access.
#define SIM_INLINE static inline __attribute__((always_inline))

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(value, unit) (((value) + (unit)-1) / (unit) * (unit))

void *sim_zeroed(size_t count, size_t item_bytes);
void *sim_duplicate(const void *original, size_t bytes);
void *sim_resized(void *memory, size_t bytes);
void *sim_aligned(size_t alignment, size_t bytes);

// Zeroed pages that take no memory until they are touched.
void *sim_map(size_t bytes);
void *sim_try_map(size_t bytes);  // NULL if there are none

// By the host's own clock, and not the model's. Call it in the simulator's mode.
double sim_real_seconds(void);

#endif
