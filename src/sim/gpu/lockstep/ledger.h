// All that a block in lockstep adds to its kernel's counts, in a form that can be undone.
#ifndef SIM_GPU_LOCKSTEP_LEDGER_H
#define SIM_GPU_LOCKSTEP_LEDGER_H

#include "sim/gpu/global.h"

typedef struct {
  uint8_t *where;
  uint64_t bits;  // the lowest eight are those of the first byte
} set_bits;

typedef struct {
  set_bits *first_set, *next_set, *end_of_room;
  ARRAY_OF(page_touches *) pages;  // that have `owed` bytes
  uint64_t shared_bytes;
  uint64_t polls;
  bool has_atomics;  // that an operand is owed
} block_ledger;

extern block_ledger ledger;

void ledger_make_room(void);
void ledger_add_page(page_touches *page);

// Takes bits that were clear until now.
SIM_INLINE void ledger_note_set(void *where, uint64_t bits) {
  if (__builtin_expect(ledger.next_set == ledger.end_of_room, 0)) ledger_make_room();
  *ledger.next_set++ = (set_bits){where, bits};
}

// For an integer of any width.
#define LEDGER_SET(integer, wanted)                                                           \
  do {                                                                                        \
    const __typeof__(integer) fresh = (__typeof__(integer))((wanted) & ~(uint64_t)(integer)); \
    if (fresh) ledger_note_set(&(integer), fresh), (integer) |= fresh;                        \
  } while (0)

SIM_INLINE void ledger_count_bytes(page_touches *page, uint64_t bytes) {
  if (__builtin_expect(page->owed == 0, 0)) ledger_add_page(page);
  page->owed += bytes;
}

// For an access in a step that its page does not cover. `order` is as cohort_order gives it.
void ledger_visit(access_site *site, access_kind kind, size_t offset, uint64_t step,
                  uint64_t order);

// Each leaves the ledger empty.
void ledger_keep(uint64_t block_number);
void ledger_undo(void);

#endif
