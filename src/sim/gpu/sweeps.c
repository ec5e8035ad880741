// In a loop such as `sum += a[row * n + k] * b[k * n + column]`, each access moves by a fixed
// stride in memory and by a fixed number of steps. So one call can stand for the hooks of many
// turns:
//
//   prove    that each hook would take its quick path: in bounds, written, in no race, and part of
//            a visit that some thread has noted already, or that it only lengthens
//   count    what those hooks would have counted
//
// Whatever cannot be proved is left to the hooks, so no rule is written here again. Many threads
// make the very same sweep of an array, and then only the first proves and counts it.
#include "sim/gpu/sweeps.h"

#include <assert.h>

#include "sim/base/key_set.h"
#include "sim/base/mode.h"
#include "sim/gpu/access.h"
#include "sim/gpu/block.h"
#include "sim/gpu/races/in_flight.h"

enum { KNOWN_BITS = 12, MOST_DEFERRED = 1 << 13, ASK_SOON = -2, ASK_LATER = -32 };

// Of one access. Its steps keep an even pace from the second turn on.
typedef struct {
  access_site *site;
  page_touches *pages;  // the site may have moved on to another allocation
  size_t offset;
  ptrdiff_t stride;
  uint64_t turns, first_step, second_step, pace;
} sweep;

typedef struct {
  sweep made;
  size_t bytes;
  uint64_t repeats;  // that have not been counted
} known_sweep;

static known_sweep known[1 << KNOWN_BITS];
static ARRAY_OF(known_sweep *) in_use;

static size_t offset_at(const sweep *of, uint64_t turn) {
  return of->offset + (size_t)of->stride * turn;
}

static uint64_t step_at(const sweep *of, uint64_t turn) {
  return turn == 0 ? of->first_step : of->second_step + (turn - 1) * of->pace;
}

static bool is_global(const access_site *site) {
  return site->path == PATH_GLOBAL || site->path == PATH_GLOBAL_CHECKED;
}

// How many turns from this one on lie in its page, as far as that is worth a division.
static uint64_t turns_in_page(const sweep *of, uint64_t turn) {
  const size_t left = PAGING_PAGE_BYTES - 1 - offset_at(of, turn) % PAGING_PAGE_BYTES;
  if (of->stride == 0) return of->turns - turn;
  if (of->stride < 0 || (size_t)of->stride > PAGING_PAGE_BYTES / 8) return 1;
  return MIN(of->turns - turn, (uint32_t)left / (uint32_t)of->stride + 1);
}

// Global memory -----------------------------------------------------------------------------------

// A visit that has the step before will simply go on, whichever of the loop's loads comes first.
static uint64_t visited_turns(const sweep *of) {
  uint64_t turn = 0;
  for (uint64_t run = 0; turn < of->turns; turn += run) {
    page_touches *page = &of->pages[offset_at(of, turn) / PAGING_PAGE_BYTES];
    const uint64_t step = step_at(of, turn);
    const bool goes_on = of->pace == 1 && step_at(of, 1) == of->first_step + 1;
    if (!touches_cover(page, step) && !touches_recall(page, step) &&
        !(goes_on && touches_cover(page, step - 1)))
      break;
    run = turns_in_page(of, turn);
    while (!goes_on && run > 1 && !touches_cover(page, step_at(of, turn + run - 1))) run /= 2;
  }
  return turn;
}

static void lengthen_visits(const sweep *of) {
  for (uint64_t turn = 0, run = 0; turn < of->turns; turn += run) {
    run = turns_in_page(of, turn);
    const uint64_t first = step_at(of, turn), last = step_at(of, turn + run - 1);
    const page_touches *page = &of->pages[offset_at(of, turn) / PAGING_PAGE_BYTES];
    if (!touches_cover(page, first) || !touches_cover(page, last))
      global_note_visit(&(global_visit){of->site->last.global->of, ACCESS_READ, of->site,
                                        offset_at(of, turn), first, last, last - first + 1,
                                        gpu_now.block->number});
  }
}

// What a store will store is not known. But that makes no difference once the thread has changed
// the very same bytes.
static bool only_changes_again(const sweep *of, size_t bytes) {
  access_site *site = of->site;
  if (of->stride != 0 || !site->shadow || bytes != (size_t)1 << site->shadow->shift) return false;
  const stamp last = shadow_cell(site->shadow, of->offset / bytes)->by[RACE_WRITE];
  return stamp_is_mine(last) && last & STAMP_CHANGES &&
         race_see_quickly(site, of->offset, bytes, true, true);
}

static uint64_t checked_turns(const sweep *of, size_t bytes, bool stores) {
  if (of->site->path == PATH_GLOBAL) return of->turns;
  if (stores) return only_changes_again(of, bytes) ? of->turns : 0;
  for (uint64_t turn = 0; turn < (of->stride ? of->turns : 1); turn++)
    if (!global_check_quickly(of->site, offset_at(of, turn), bytes, NULL)) return turn;
  return of->turns;
}

static void count_bytes(const sweep *of, uint64_t bytes) {
  for (uint64_t turn = 0, run = 0; turn < of->turns; turn += run) {
    run = turns_in_page(of, turn);
    of->pages[offset_at(of, turn) / PAGING_PAGE_BYTES].bytes += run * bytes;
  }
}

static void mark_bytes(const sweep *of, size_t bytes) {
  uint8_t *bits = of->site->bits;
  if (of->stride == (ptrdiff_t)bytes) {
    for (size_t at = of->offset, end = offset_at(of, of->turns); at < end; at = next_word_start(at))
      ((uint64_t *)(void *)bits)[at / WORD_BYTES] |= word_mask(at, end);
    return;
  }
  for (uint64_t turn = 0; turn < (of->stride ? of->turns : 1); turn++)
    global_mark_bits(bits, offset_at(of, turn), bytes);
}

static known_sweep *entry_for(const sweep *of) {
  const uint64_t key = key_with(of->offset + (of->second_step << 32), of->site->number);
  return &known[key >> (64 - KNOWN_BITS)];
}

static bool is_known(const sweep *of) {
  return memcmp(&entry_for(of)->made, of, sizeof *of) == 0;
}

static void settle(known_sweep *entry) {
  if (entry->repeats > 0) count_bytes(&entry->made, entry->repeats * entry->bytes);
  *entry = (known_sweep){0};
}

void sweeps_settle(void) {
  while (in_use.count > 0) settle(in_use.items[--in_use.count]);
}

static void count_global(const sweep *of, size_t bytes) {
  known_sweep *entry = entry_for(of);
  if (is_known(of)) {
    entry->repeats++;
    return;
  }
  if (of->pace == 1) lengthen_visits(of);
  count_bytes(of, bytes);
  mark_bytes(of, bytes);
  if (!entry->made.site) *ARRAY_APPEND(in_use) = entry;
  settle(entry);
  *entry = (known_sweep){*of, bytes, 0};
}

// Shared memory -----------------------------------------------------------------------------------

// Loads can race with nothing as long as nobody has stored since the barrier.
static bool only_loads_shared(const sweep *of) {
  const shadow *in = of->site->shadow;
  if (in->last_store >= gpu_now.barrier || in_flight_has_any()) return false;
  if (shared_is_all_written(of->site->last.shared)) return true;
  for (uint64_t turn = 0; turn < of->turns; turn++)
    if (!shadow_has_changed(in, offset_at(of, turn) >> in->shift)) return false;
  return true;
}

// Their cells are brought up to date only if a store follows before the next barrier.
static void defer_loads(const sweep *of, size_t bytes, uint64_t number) {
  shadow *in = of->site->shadow;
  const bool is_first = in->last_sweep != number;
  if (is_first && in->deferred.count > 0 &&
      (in->deferred.count >= MOST_DEFERRED || in->deferred.items[0].by < gpu_now.barrier))
    race_catch_up(in);
  in->last_sweep = number;
  *ARRAY_APPEND(in->deferred) = (deferred_loads){gpu_now.mine | of->site->stamp_field,
                                                 (uint32_t)of->offset,
                                                 (uint32_t)bytes,
                                                 (uint32_t)of->turns,
                                                 (int32_t)of->stride,
                                                 is_first};
}

// The whole loop ----------------------------------------------------------------------------------

// The last address tells whether a narrow index has wrapped round on the way.
static bool lies_in_region(const umsim_strided *access, uint64_t turns, sweep *made) {
  access_site *site = (access_site *)access->site;
  const ptrdiff_t stride = (ptrdiff_t)(access->second - access->first);
  const size_t bytes = access->bytes;
  *made = (sweep){site, site->pages, access->first - site->start, stride, .turns = turns};
  return access->last - access->first == (size_t)stride * (turns - 1) &&
         element_at(made->offset, bytes) < site->elements &&
         element_at(offset_at(made, 1), bytes) < site->elements &&
         element_at(offset_at(made, turns - 1), bytes) < site->elements;
}

// Takes the steps of two turns, and returns how many more steps each further turn takes.
static uint64_t take_two_turns(const umsim_strided *accesses, sweep *all, size_t count) {
  uint64_t start = 0;
  for (size_t turn = 0; turn < 2; turn++) {
    start = gpu_now.steps.step;
    for (size_t i = 0; i < count; i++) {
      if (!is_global(all[i].site)) continue;
      *(turn ? &all[i].second_step : &all[i].first_step) =
          steps_next(&gpu_now.steps, all[i].site->burst, accesses[i].stores);
      steps_take(&gpu_now.steps, &all[i].site->burst, accesses[i].stores);
    }
  }
  return gpu_now.steps.step - start;
}

// Returns how many of the turns it has proved and counted, and then has taken their steps.
static uint64_t sweep_global(const umsim_strided *accesses, sweep *all, size_t count,
                             uint64_t turns) {
  const uint64_t pace = take_two_turns(accesses, all, count);
  assert(pace > 0);
  if (gpu_now.steps.step > gpu_now.steps.yield_step) return 0;
  turns = MIN(turns, 2 + (gpu_now.steps.yield_step - gpu_now.steps.step) / pace);
  for (size_t i = 0; i < count && turns >= 2; i++) {
    if (!is_global(all[i].site)) continue;
    all[i].pace = pace, all[i].turns = turns;
    if (!is_known(&all[i]))
      all[i].turns = visited_turns(&all[i]);
    else if (!all[i].site->shadow)
      continue;
    turns = all[i].turns < 2 ? 0 : checked_turns(&all[i], accesses[i].bytes, accesses[i].stores);
  }
  if (turns < 2) return 0;
  for (size_t i = 0; i < count; i++) {
    all[i].turns = turns;
    if (is_global(all[i].site)) count_global(&all[i], accesses[i].bytes);
  }
  gpu_now.steps.step += (turns - 2) * pace;
  return turns;
}

static uint64_t try_global(const umsim_strided *accesses, sweep *all, size_t count,
                           uint64_t turns) {
  const uint64_t step = gpu_now.steps.step, burst = gpu_now.steps.burst;
  const bool was_loading = gpu_now.steps.is_loading;
  uint64_t bursts[UMSIM_MOST_STRIDED];
  for (size_t i = 0; i < count; i++) bursts[i] = all[i].site->burst;
  turns = sweep_global(accesses, all, count, turns);
  if (turns > 0) return turns;
  gpu_now.steps.step = step, gpu_now.steps.burst = burst, gpu_now.steps.is_loading = was_loading;
  for (size_t i = 0; i < count; i++) all[i].site->burst = bursts[i];
  return 0;
}

int64_t umsim_sweep(const umsim_strided *accesses, uint64_t count, uint64_t turns) {
  static uint64_t number;
  ENTER_SIMULATOR;
  sweep all[UMSIM_MOST_STRIDED];
  bool has_global = false;
  for (size_t i = 0; i < count; i++) {
    if (!lies_in_region(&accesses[i], turns, &all[i]))
      return all[i].site->elements == 0 && !sample_is_on() ? ASK_SOON : ASK_LATER;
    if (all[i].site->path == PATH_SHARED_CHECKED &&
        (accesses[i].stores || !only_loads_shared(&all[i])))
      return ASK_LATER;
    has_global |= is_global(all[i].site);
  }
  if (has_global && (turns = try_global(accesses, all, count, turns)) == 0) return ASK_SOON;
  number++;
  for (size_t i = 0; i < count; i++) {
    if (all[i].site->path >= PATH_SHARED) all[i].site->shared_bytes += turns * accesses[i].bytes;
    if (all[i].site->path == PATH_SHARED_CHECKED) defer_loads(&all[i], accesses[i].bytes, number);
  }
  return (int64_t)turns;
}
