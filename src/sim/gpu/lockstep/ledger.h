// All that a block in lockstep adds to its kernel's counts, in a form that can be undone.
#ifndef SIM_GPU_LOCKSTEP_LEDGER_H
#define SIM_GPU_LOCKSTEP_LEDGER_H

#include "sim/gpu/global.h"

typedef struct {
  void *where;
  uint64_t bits;
} earlier_value;

typedef struct {
  earlier_value *values, *next_value, *values_end;
  ARRAY_OF(page_touches *) pages;  // that have `owed` bytes
  uint64_t shared_bytes;
  uint64_t used_atomics;
} block_ledger;

extern block_ledger ledger;

void ledger_make_room(void);
void ledger_add_page(page_touches *page);

// Returns where the next of that many earlier values goes.
SIM_INLINE earlier_value *ledger_room_for(ptrdiff_t count) {
  if (__builtin_expect(ledger.values_end - ledger.next_value < count, 0)) ledger_make_room();
  return ledger.next_value;
}

// Call before changing those eight bytes.
SIM_INLINE void ledger_save(void *where) {
  earlier_value *saved = ledger_room_for(1);
  saved->where = where;
  memcpy(&saved->bits, where, sizeof saved->bits);
  ledger.next_value++;
}

// For a loop in which no branch could be foreseen. Returns where the value after this one goes.
SIM_INLINE earlier_value *ledger_set_bits_at(earlier_value *next, uint64_t *word, uint64_t bits) {
  const uint64_t earlier = *word;
  next->where = word, next->bits = earlier;
  *word = earlier | bits;
  return next + ((bits & ~earlier) != 0);
}

SIM_INLINE void ledger_set_bits(uint64_t *word, uint64_t bits) {
  if (!(bits & ~*word)) return;
  ledger_save(word);
  *word |= bits;
}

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
