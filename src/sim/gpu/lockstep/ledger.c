// Bits are set at once, and their words saved. But a page's visits depend on the order in which
// they are noted, so those wait for the block's end, and are then put in the order of its threads.
#include "sim/gpu/lockstep/ledger.h"

#include <assert.h>

#include "sim/base/mode.h"
#include "sim/gpu/lockstep/warp.h"

enum { MOST_ENTRIES = 1 << 20, MOST_VISITS = 1 << 19 };  // 16 and 32 MiB

typedef struct {
  uint64_t order;
  uint32_t number;  // settles the order of one thread's
  page_touches *page;
  global_visit made;
} owed_visit;

block_ledger ledger;

static ARRAY_OF(owed_visit) visits;

void ledger_make_room(void) {
  ENTER_SIMULATOR;
  require(ledger.overwritten.count < MOST_ENTRIES);
  ARRAY_APPEND(ledger.overwritten);
  ledger.overwritten.count--;
}

void ledger_add_page(page_touches *page) {
  ENTER_SIMULATOR;
  *ARRAY_APPEND(ledger.pages) = page;
}

// Mostly the warp before has asked for the same.
static bool is_owed(const page_touches *page, uint64_t step, uint64_t order) {
  if (page->owed_visit >= visits.count) return false;
  const owed_visit *last = &visits.items[page->owed_visit];
  return last->page == page && last->made.step == step && last->order <= order;
}

void ledger_visit(access_site *site, access_kind kind, size_t offset, uint64_t step,
                  uint64_t order) {
  page_touches *page = &site->pages[offset / PAGING_PAGE_BYTES];
  if (is_owed(page, step, order) || touches_recall(page, step)) return;
  ENTER_SIMULATOR;
  require(visits.count < MOST_VISITS);
  page->owed_visit = (uint32_t)visits.count;
  *ARRAY_APPEND(visits) = (owed_visit){
      order, page->owed_visit, page, {site->last.global->of, kind, site, offset, step, 0}};
}

static int compare_visits(const void *a, const void *b) {
  const owed_visit *left = a, *right = b;
  if (left->order != right->order) return left->order < right->order ? -1 : 1;
  return (left->number > right->number) - (left->number < right->number);
}

static bool are_in_order(void) {
  for (size_t i = 1; i < visits.count; i++)
    if (visits.items[i - 1].order > visits.items[i].order) return false;
  return true;
}

static void pay(page_touches *page) {
  page->bytes += page->owed;
  page->owed = 0;
}

static void clear(void) {
  ledger.overwritten.count = ledger.pages.count = visits.count = 0;
  ledger.shared_bytes = ledger.used_atomics = 0;
}

void ledger_keep(uint64_t block_number) {
  if (!are_in_order()) qsort(visits.items, visits.count, sizeof(owed_visit), compare_visits);
  for (size_t i = 0; i < visits.count; i++) {
    owed_visit *each = &visits.items[i];
    each->made.block = block_number;
    if (!touches_cover(each->page, each->made.step)) global_note_visit(&each->made);
    pay(each->page);
    assert(each->page->bytes > 0);  // which is how a page is known to be listed as touched
  }
  for (size_t i = 0; i < ledger.pages.count; i++) pay(ledger.pages.items[i]);
  sites_count_shared(ledger.shared_bytes);
  clear();
}

void ledger_undo(void) {
  for (size_t i = ledger.overwritten.count; i-- > 0;)
    memcpy(ledger.overwritten.items[i].where, &ledger.overwritten.items[i].bits, sizeof(uint64_t));
  for (size_t i = 0; i < ledger.pages.count; i++) ledger.pages.items[i]->owed = 0;
  clear();
}
