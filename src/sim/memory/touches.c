// A kernel makes billions of accesses, and the model needs to know when each page is in use. So the
// steps in which a page is accessed are joined into visits wherever they lie close together:
//
//   steps of the accesses   1 3 5 . . . . . . . . . . . 40 42 . . . . . . 90
//   visits                  [1..5, 3 times]             [40..42, 2 times] [90, once]
//
// A page that has too many visits has its two closest joined, so memory is bounded by the pages and
// not by the length of the run. No visit depends on where its page lies.
#include "sim/memory/touches.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/base/mode.h"
#include "sim/order/thread.h"

enum { PAGE_WORDS = PAGING_PAGE_BYTES / WORD_BYTES };

static void (*see_first)(const allocation *of, size_t offset, bool stores);

void touches_watch_pages(void (*see)(const allocation *of, size_t offset, bool stores)) {
  see_first = see;
}

touches *touches_open(allocation *of, access_kind kind) {
  if (!of->touches) of->touches = sim_zeroed(ACCESS_KINDS, sizeof(touches));
  touches *table = &of->touches[kind];
  if (!table->bits) {
    table->bits = sim_zeroed(allocation_words(of), sizeof(uint64_t));
    table->pages = sim_zeroed(allocation_pages(of), sizeof(page_touches));
  }
  return table;
}

void touches_free(allocation *of) {
  for (size_t kind = 0; of->touches && kind < ACCESS_KINDS; kind++) {
    assert(of->touches[kind].touched_pages.count == 0);
    free(of->touches[kind].bits);
    free(of->touches[kind].pages);
    free(of->touches[kind].touched_pages.items);
  }
  free(of->touches);
  of->touches = NULL;
}

static uint64_t gap_after(const page_touches *page, size_t index) {
  const page_visit *visit = &page->visits.items[index];
  assert(visit->last_step < visit[1].first_step);
  return visit[1].first_step - visit->last_step;
}

static void join_with_next(page_touches *page, size_t index) {
  page_visit *visit = &page->visits.items[index];
  visit->last_step = visit[1].last_step;
  visit->times += visit[1].times;
  ARRAY_REMOVE(page->visits, index + 1);
}

static void join_closest(page_touches *page) {
  partner_gives_up();  // which are closest depends on what other blocks have done
  size_t closest = 0;
  for (size_t i = 1; i + 1 < page->visits.count; i++)
    if (gap_after(page, i) < gap_after(page, closest)) closest = i;
  join_with_next(page, closest);
}

// Returns the index of the visit that then holds the step.
static size_t add_visit(page_touches *page, page_visit made) {
  const uint64_t step = made.first_step;
  size_t index = ARRAY_COUNT_UP_TO(page->visits, step);
  page_visit *before = index > 0 ? &page->visits.items[index - 1] : NULL;
  if (before && step <= before->last_step) return index - 1;
  if (before && visit_lengthen(before, step))
    index--;
  else
    *ARRAY_INSERT(page->visits, index) = made;
  if (index + 1 < page->visits.count && gap_after(page, index) <= CLOSE_STEPS)
    join_with_next(page, index);
  if (page->visits.count <= MOST_VISITS_A_PAGE) return index;
  join_closest(page);
  return ARRAY_COUNT_UP_TO(page->visits, step) - 1;
}

// As add_visit would, step by step. Nothing lies beyond the last visit for it to join.
static size_t add_steps(page_touches *page, page_visit made) {
  const uint64_t last = made.last_step,
                 pace = made.times > 1 ? (last - made.first_step) / (made.times - 1) : 1;
  for (made.times = 1;;) {
    made.last_step = made.first_step;
    const size_t index = add_visit(page, made);
    page_visit *holder = &page->visits.items[index];
    if (holder->last_step >= last) return index;
    const uint64_t left = (last - holder->last_step + pace - 1) / pace;
    made.first_step = last - (left - 1) * pace;
    if (index + 1 < page->visits.count) continue;
    holder->times += left;
    holder->last_step = last;
    return index;
  }
}

bool touches_recall(page_touches *page, uint64_t step) {
  const size_t count = ARRAY_COUNT_UP_TO(page->visits, step);
  if (count > 0) touches_know(page, &page->visits.items[count - 1]);
  return touches_cover(page, step);
}

void touches_visit(const allocation *of, touches *table, size_t offset, page_visit made) {
  page_touches *page = &table->pages[offset / PAGING_PAGE_BYTES];
  assert(made.first_step > 0 && made.times > 0 &&
         made.last_step - made.first_step <= (made.times - 1) * CLOSE_STEPS);
  if (page->bytes == 0) *ARRAY_APPEND(table->touched_pages) = offset / PAGING_PAGE_BYTES;
  if (!of->model && !journal_sees_all(this_journal())) {
    page->known_steps = UINT64_MAX;
    return;
  }
  if (see_first && of->model && page->visits.count == 0)
    see_first(of, offset, access_stores((access_kind)(table - of->touches)));
  made.address = (of->model ? of->model : UNPAGED_ADDRESS) + offset;
  const size_t holder = add_steps(page, made);
  touches_know(page, &page->visits.items[holder]);
}

uint64_t touches_bytes(const touches *table) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < table->touched_pages.count; i++)
    bytes += table->pages[table->touched_pages.items[i]].bytes;
  return bytes;
}

// Only the page knows its bytes, which its visits share by how often each came.
static void take_visits(page_touches *page, kernel_turn *turn) {
  uint64_t times = 0, bytes = page->bytes;
  for (size_t i = 0; i < page->visits.count; i++) times += page->visits.items[i].times;
  for (size_t i = 0; i < page->visits.count; i++) {
    page_visit *visit = ARRAY_APPEND(turn->visits);
    *visit = page->visits.items[i];
    visit->traffic = turn->traffic.count;
    visit->bytes = (uint64_t)((double)bytes * ((double)visit->times / (double)times));
    bytes -= visit->bytes;
    times -= visit->times;
  }
  free(page->visits.items);
  *page = (page_touches){0};
}

static int compare_pages(const void *a, const void *b) {
  const size_t left = *(const size_t *)a, right = *(const size_t *)b;
  return (left > right) - (left < right);
}

byte_set touches_take(const allocation *of, touches *table, kernel_turn *turn) {
  byte_set bytes = {0};
  qsort(table->touched_pages.items, table->touched_pages.count, sizeof(size_t), compare_pages);
  for (size_t i = 0; i < table->touched_pages.count; i++) {
    const size_t page = table->touched_pages.items[i];
    const size_t end = MIN((page + 1) * PAGE_WORDS, allocation_words(of));
    byte_set_add_words(&bytes, table->bits, page * PAGE_WORDS, end);
    memset(table->bits + page * PAGE_WORDS, 0, (end - page * PAGE_WORDS) * sizeof *table->bits);
    take_visits(&table->pages[page], turn);
  }
  table->touched_pages.count = 0;
  return bytes;
}
