// The quick way through a block: all the lanes of a warp at once.
#ifndef SIM_GPU_LOCKSTEP_LOCKSTEP_H
#define SIM_GPU_LOCKSTEP_LOCKSTEP_H

#include <stdbool.h>
#include <stdint.h>

extern uint64_t lockstep_blocks;  // that have run so; tests look at it

void lockstep_begin_turn(void);

// Runs the block of that number, whose index blockIdx has. If it returns false, nothing has
// changed, and the block must be run thread by thread.
bool lockstep_run_block(uint64_t number);

// For the running warp: undoes its block, and makes lockstep_run_block return false.
_Noreturn void umsim_give_up(void);

// The same for a block that is too long or too large, as the next will be.
_Noreturn void lockstep_give_up_for_long(void);

#endif
