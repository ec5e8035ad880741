// What the running kernel has done to an allocation so far: which bytes it has touched, and in
// which steps it has visited each page. There is one table for each kind of access.
#ifndef SIM_MEMORY_TOUCHES_H
#define SIM_MEMORY_TOUCHES_H

#include "sim/memory/allocation.h"
#include "sim/model/request.h"

enum { MOST_VISITS_A_PAGE = 32, CLOSE_STEPS = 16 };

typedef struct {
  uint64_t known_from, known_steps;  // an access in these steps is part of a visit already
  uint64_t bytes;                    // accessed, each as often as it was
  ARRAY_OF(page_visit) visits;       // by step
  uint64_t owed;  // bytes of a block that may yet be undone; see gpu/lockstep/ledger.c
} page_touches;

// All zeros between turns.
typedef struct touches {
  uint64_t *bits;  // one for each byte
  page_touches *pages;
  ARRAY_OF(size_t) touched_pages;
} touches;

// Makes the allocation's table for this kind of access, unless it has one.
touches *touches_open(allocation *of, access_kind kind);
void touches_free(allocation *of);

static inline bool touches_cover(const page_touches *page, uint64_t step) {
  return step - page->known_from <= page->known_steps;
}

static inline void touches_know(page_touches *page, const page_visit *visit) {
  page->known_from = visit->first_step;
  page->known_steps = visit->last_step - visit->first_step;
}

// Returns false unless the step comes soon after the visit's end.
static inline bool visit_lengthen(page_visit *visit, uint64_t step) {
  if (step - visit->last_step - 1 >= CLOSE_STEPS) return false;
  visit->last_step = step;
  visit->times++;
  return true;
}

// All that touches_visit does for a thread that runs ahead of the others; or else it returns false.
static inline bool touches_lengthen_last(page_touches *page, uint64_t step) {
  page_visit *last = page->visits.count > 0 ? &page->visits.items[page->visits.count - 1] : NULL;
  if (!last || !visit_lengthen(last, step)) return false;
  touches_know(page, last);
  return true;
}

// Looks through all the page's visits. If one has the step, the page then covers it.
bool touches_recall(page_touches *page, uint64_t step);

// Call if the page of `offset` does not cover a step of `made`, which stands for `times` accesses
// at an even pace of at most CLOSE_STEPS. It is only kept for memory that the pager has, or for a
// journal that sees all.
void touches_visit(const allocation *of, touches *table, size_t offset, page_visit made);

// Tells `see` of the first access of each kind to each page that the pager has, in each turn.
void touches_watch_pages(void (*see)(const allocation *of, size_t offset, bool stores));

// Marks bytes that lie in one word.
static inline void touches_mark(touches *table, size_t offset, size_t bytes) {
  table->bits[offset / WORD_BYTES] |= word_mask(offset, offset + bytes);
  table->pages[offset / PAGING_PAGE_BYTES].bytes += bytes;
}

static inline bool touches_have(const touches *table, size_t offset) {
  return table->bits && table->bits[offset / WORD_BYTES] >> offset % WORD_BYTES & 1;
}

// All the bytes that were accessed, each as often as it was.
uint64_t touches_bytes(const touches *table);

// Empties the table. Returns its bytes, and adds its visits to the turn as part of its next
// traffic.
byte_set touches_take(const allocation *of, touches *table, kernel_turn *turn);

#endif
