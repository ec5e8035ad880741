// A kernel that has lost a few bets in a row goes without one for twice as many blocks each time.
//
// Even a bet that is won can be the slower way, if the lanes are seldom together or their addresses
// lie far apart. So now and then a trial times two blocks, one each way:
//
//   lockstep is quicker once           it stays, until eight times as many blocks have run
//   threads are quicker three times    they stay, until four times as many have
#include "sim/gpu/lockstep/bets.h"

#include "sim/base/key_set.h"
#include "sim/gpu/global.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/races/signals.h"
#include "sim/report/debugger.h"

enum {
  FEWEST_THREADS = 8,
  FORGIVEN_LOSSES = 2,
  MOST_LOSSES = 12,
  FIRST_TRIAL = 2,
  LONGEST_WAIT = 4096,
  PAIRS_TO_CONVINCE = 3,
};

// Of all the launches of one kernel with one number of blocks. Blocks count only if they could have
// been bet on.
typedef struct {
  uint64_t key;
  uint64_t blocks, next_bet, next_trial;
  unsigned losses;          // in a row
  unsigned slower_pairs;    // in this trial
  double lockstep_seconds;  // of the pair's first block; 0 unless the second is next
} bet_tally;

typedef enum { LEFT_ALONE, BET_ON, TIMED_AS_THREADS } block_role;

static ARRAY_OF(bet_tally) tallies;
static bet_tally *tally;  // NULL if the running kernel cannot run in lockstep
static block_role running_block;
static double started_at;

// A debugger's breakpoints are in the code for one thread.
void bets_begin_turn(void) {
  static int is_debugged = -1;
  const kernel *k = gpu_now.kernel;
  tally = NULL;
  if (!k->launch.kernel->run_warp || k->blocks == 1 || k->block_threads < FEWEST_THREADS ||
      sites_take_plain_path())
    return;
  if (is_debugged < 0) is_debugged = debugger_attached();
  if (is_debugged) return;
  const uint64_t key = key_with(key_with(0, (uintptr_t)k->launch.kernel), k->blocks);
  size_t after = ARRAY_COUNT_UP_TO(tallies, key);
  if (after == 0 || tallies.items[after - 1].key != key) {
    *ARRAY_INSERT(tallies, after) = (bet_tally){key, .next_trial = FIRST_TRIAL};
    after++;
  }
  tally = &tallies.items[after - 1];
}

static bool is_on_trial(void) {
  return tally->blocks >= tally->next_trial;
}

// The first block shows each site its memory.
bool bets_begin_block(void) {
  const kernel *k = gpu_now.kernel;
  if (!tally || k->started_blocks == 1 || signals_have_releases() || k->has_waited ||
      sample_is_on() || global_has_watcher() || ++tally->blocks < tally->next_bet)
    return false;
  running_block = tally->lockstep_seconds > 0 ? TIMED_AS_THREADS : BET_ON;
  if (is_on_trial()) started_at = sim_real_seconds();
  return running_block == BET_ON;
}

static void judge_pair(bool is_lockstep_slower) {
  tally->lockstep_seconds = 0;
  if (is_lockstep_slower && ++tally->slower_pairs < PAIRS_TO_CONVINCE) return;
  tally->slower_pairs = 0;
  tally->next_trial =
      tally->blocks + MIN((is_lockstep_slower ? 3 : 7) * tally->blocks, LONGEST_WAIT);
  if (is_lockstep_slower) tally->next_bet = tally->next_trial;
}

void bets_end_block(bool has_won) {
  const block_role role = running_block;
  running_block = LEFT_ALONE;
  if (role == TIMED_AS_THREADS)
    judge_pair(sim_real_seconds() - started_at < tally->lockstep_seconds);
  if (role != BET_ON) return;
  tally->losses = has_won ? 0 : MIN(tally->losses + 1, MOST_LOSSES);
  if (tally->losses > FORGIVEN_LOSSES)
    tally->next_bet = tally->blocks + (1U << (tally->losses - FORGIVEN_LOSSES));
  if (has_won && is_on_trial()) tally->lockstep_seconds = sim_real_seconds() - started_at;
}

void bets_lose_heavily(void) {
  tally->losses = MOST_LOSSES;
}
