// All that a block in lockstep adds to its kernel's counts, in a form that can be undone.
#ifndef SIM_GPU_LOCKSTEP_LEDGER_H
#define SIM_GPU_LOCKSTEP_LEDGER_H

#include "sim/gpu/global.h"

typedef struct {
  void *where;
  uint64_t bits;
} earlier_value;

typedef struct {
  ARRAY_OF(earlier_value) overwritten;
  ARRAY_OF(page_touches *) pages;  // that have `owed` bytes
  uint64_t shared_bytes;
  uint64_t used_atomics;
} block_ledger;

extern block_ledger ledger;

void ledger_make_room(void);
void ledger_add_page(page_touches *page);

// Call before changing those eight bytes.
SIM_INLINE void ledger_save(void *where) {
  if (__builtin_expect(ledger.overwritten.count == ledger.overwritten.capacity, 0))
    ledger_make_room();
  earlier_value *saved = &ledger.overwritten.items[ledger.overwritten.count++];
  saved->where = where;
  memcpy(&saved->bits, where, sizeof saved->bits);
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
