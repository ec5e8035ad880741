// Decides for each block whether to try it in lockstep. That changes no answer, only the time.
#ifndef SIM_GPU_LOCKSTEP_BETS_H
#define SIM_GPU_LOCKSTEP_BETS_H

#include <stdbool.h>

// Call around each run of a block. `has_won` says that it has run in lockstep.
void bets_begin_turn(void);
bool bets_begin_block(void);
void bets_end_block(bool has_won);

// The running block's bet has cost much, so the next one must be far off.
void bets_lose_heavily(void);

#endif
