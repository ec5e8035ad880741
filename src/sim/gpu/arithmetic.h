// A kernel's arithmetic, as the clock needs it.
#ifndef SIM_GPU_ARITHMETIC_H
#define SIM_GPU_ARITHMETIC_H

#include "sim/model/request.h"

// Around each run of a block of the running kernel.
void arithmetic_begin_block(uint64_t number);
void arithmetic_undo_block(void);
void arithmetic_end_block(void);

// Scales the count up to all the blocks of the turn, and starts afresh.
void arithmetic_end_turn(kernel_turn *turn);

typedef struct {
  instructions issued, slowest;  // by all its warps, and by the one that took most
} counted_block;

// The turn's blocks that were counted, in their order.
const counted_block *arithmetic_counted(size_t *count);
void arithmetic_add_block(counted_block added);

#endif
