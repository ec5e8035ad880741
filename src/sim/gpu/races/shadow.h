// What the search for races remembers of an allocation or of a shared variable.
#ifndef SIM_GPU_RACES_SHADOW_H
#define SIM_GPU_RACES_SHADOW_H

#include "sim/gpu/races/stamps.h"

typedef enum { RACE_READ, RACE_WRITE, RACE_UPDATE, RACE_USES } race_use;

// Of one element. A stamp is 0 until there has been such an access.
typedef struct {
  stamp by[RACE_USES];
  stamp last_read;
} race_cell;

enum { CHUNK_CELLS = 16 };

typedef enum { CHUNK_ABSENT, CHUNK_LIVE, CHUNK_KEPT, CHUNK_FORGOTTEN } chunk_state;

typedef struct {
  uint32_t index;    // in shadow_pool, if it is live or kept
  uint16_t changed;  // the cells whose value a store or an atomic has changed
  uint8_t state;
  uint8_t state_before;  // it came to life; it goes back to that unless it must be kept
} chunk;

// A loop's loads from shared memory, which have not been entered in their cells; see sweeps.c.
typedef struct {
  stamp by;
  uint32_t offset, bytes, turns;
  int32_t stride;
  bool is_loops_first;
} deferred_loads;

// Of a shared array, between two barriers of a block in lockstep; see lockstep/glances.h.
typedef struct {
  uint64_t stretch;
  size_t written_bytes;       // before it
  unsigned glanced, claimed;  // the uses that went each way
  uint64_t key;               // of all the glances
  access_site *glancer;       // the last
} array_uses;

typedef struct shadow {
  chunk *chunks;   // NULL until the first access
  unsigned shift;  // a cell stands for 1 << shift bytes: as many as the smallest access so far
  ARRAY_OF(deferred_loads) deferred;
  uint64_t last_sweep;  // the number of the one that added to those
  stamp last_store;

  uint32_t *claim_of_word;  // where it may be; see lockstep/claims.c
  array_uses uses;

  size_t bytes;
  const struct operand *global;  // one of the two is NULL
  const struct shared_variable *shared;
  bool missed_reads;  // it was begun late, so whose the reads so far were is unknown

  struct {  // what racing stores have stored; conflicts.c keeps it
    uint64_t value;
    stamp since;  // the barrier; 0 if there is none yet
    bool are_many, raced;
  } stored;
} shadow;

extern race_cell (*shadow_pool)[CHUNK_CELLS];

// Makes the cells small enough for that access.
void shadow_fit(shadow *of, size_t offset, size_t bytes);

void shadow_bring(shadow *of, size_t number);

// The pointer lasts until the next call.
SIM_INLINE race_cell *shadow_cell(shadow *of, size_t cell) {
  const chunk *holder = &of->chunks[cell / CHUNK_CELLS];
  if (__builtin_expect(holder->state != CHUNK_LIVE, 0)) shadow_bring(of, cell / CHUNK_CELLS);
  return &shadow_pool[holder->index][cell % CHUNK_CELLS];
}

SIM_INLINE bool shadow_has_changed(const shadow *of, size_t cell) {
  return of->chunks[cell / CHUNK_CELLS].changed >> cell % CHUNK_CELLS & 1;
}

SIM_INLINE void shadow_mark_changed(shadow *of, size_t cell, bool changes) {
  of->chunks[cell / CHUNK_CELLS].changed |= (uint16_t)(changes << cell % CHUNK_CELLS);
}

// What the block touched before `released`, a tick, keeps its stamps for the blocks that follow.
void shadows_end_block(stamp released);

// All shadows of global memory must have been freed by then.
void shadows_end_turn(void);
void shadow_free(shadow *of);

#endif
