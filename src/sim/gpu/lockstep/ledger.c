// Bits are set at once, and cleared again if need be. But a page's visits depend on the order in
// which they are noted, so those wait for the block's end, and are put in the order of its threads.
#include "sim/gpu/lockstep/ledger.h"

#include <assert.h>

#include "sim/base/key_set.h"
#include "sim/base/mode.h"
#include "sim/gpu/lockstep/warp.h"

enum { MOST_SETS = 1 << 20, MOST_VISITS = 1 << 19, RECENT_BITS = 14 };  // 76 MiB

typedef struct {
  uint64_t order;
  uint32_t number;  // settles the order of one thread's
  page_touches *page;
  global_visit made;
} owed_visit;

block_ledger ledger;

static ARRAY_OF(owed_visit) visits;
static uint32_t recent[1 << RECENT_BITS];  // by page and step, where among those one may be

void ledger_make_room(void) {
  ENTER_SIMULATOR;
  const size_t count = (size_t)(ledger.next_set - ledger.first_set), room = 2 * count + 1024;
  if (count >= MOST_SETS) lockstep_give_up_for_long();
  ledger.first_set = sim_resized(ledger.first_set, room * sizeof(set_bits));
  ledger.next_set = ledger.first_set + count;
  ledger.end_of_room = ledger.first_set + room;
}

void ledger_add_page(page_touches *page) {
  ENTER_SIMULATOR;
  *ARRAY_APPEND(ledger.pages) = page;
}

static uint32_t *recent_at(const page_touches *page, uint64_t step) {
  return &recent[((key_with(0, (uintptr_t)page) >> 32) + step) % (1 << RECENT_BITS)];
}

// Step 0, which no access has, stands for the page's latest.
static owed_visit *owed_at(const page_touches *page, uint64_t step) {
  const uint32_t index = *recent_at(page, step);
  return index < visits.count && visits.items[index].page == page ? &visits.items[index] : NULL;
}

static bool keeps_pace(const global_visit *run, uint64_t step) {
  const uint64_t gap = step - run->last_step;
  return gap > 0 && gap <= CLOSE_STEPS && gap * (run->times - 1) == run->last_step - run->step;
}

// Mostly an earlier warp has asked for the same, or this thread for its loop's last turn.
void ledger_visit(access_site *site, access_kind kind, size_t offset, uint64_t step,
                  uint64_t order) {
  page_touches *page = &site->pages[offset / PAGING_PAGE_BYTES];
  const owed_visit *same = owed_at(page, step);
  if (same && same->order <= order && same->made.step <= step && step <= same->made.last_step)
    return;
  if (touches_recall(page, step)) return;
  ENTER_SIMULATOR;
  owed_visit *latest = owed_at(page, 0);
  if (latest && latest->order == order && keeps_pace(&latest->made, step)) {
    latest->made.last_step = step;
    latest->made.times++;
  } else {
    if (visits.count == MOST_VISITS) lockstep_give_up_for_long();
    const uint32_t number = (uint32_t)visits.count;
    latest = ARRAY_APPEND(visits);
    *latest = (owed_visit){
        order, number, page, {site->last.global->of, kind, site, offset, step, step, 1, 0}};
  }
  *recent_at(page, step) = *recent_at(page, 0) = latest->number;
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

static void clear(bool is_kept) {
  operand *in = NULL;
  for (size_t i = 0; ledger.has_atomics && (in = global_operand_at(i)); i++) {
    for (operand_use *use = in->uses; use < in->uses + ACCESS_KINDS; use++) {
      if (is_kept) use->atomics += use->owed_atomics;
      use->owed_atomics = 0;
    }
  }
  ledger.has_atomics = false;
  ledger.next_set = ledger.first_set;
  ledger.pages.count = visits.count = 0;
  ledger.shared_bytes = ledger.polls = 0;
}

void ledger_keep(uint64_t block_number) {
  if (!are_in_order()) qsort(visits.items, visits.count, sizeof(owed_visit), compare_visits);
  for (size_t i = 0; i < visits.count; i++) {
    owed_visit *each = &visits.items[i];
    each->made.block = block_number;
    if (!touches_cover(each->page, each->made.step) ||
        !touches_cover(each->page, each->made.last_step))
      global_note_visit(&each->made);
    pay(each->page);
    assert(each->page->bytes > 0);  // which is how a page is known to be listed as touched
  }
  for (size_t i = 0; i < ledger.pages.count; i++) pay(ledger.pages.items[i]);
  sites_count_shared(ledger.shared_bytes);
  clear(true);
}

void ledger_undo(void) {
  for (set_bits *each = ledger.first_set; each != ledger.next_set; each++)
    for (; each->bits; each->bits >>= 8) *each->where++ &= (uint8_t)~each->bits;
  for (size_t i = 0; i < ledger.pages.count; i++) ledger.pages.items[i]->owed = 0;
  clear(false);
}
