#include "sim/memory/byte_set.h"

#include <assert.h>

static byte_run *last_run(const byte_set *set) {
  return set->count > 0 ? &set->items[set->count - 1] : NULL;
}

static void add_run(byte_set *set, byte_run run) {
  byte_run *last = last_run(set);
  assert(run.first < run.end && (!last || last->end <= run.first));
  if (last && last->end == run.first && last->mask == run.mask)
    last->end = run.end;
  else
    *ARRAY_APPEND(*set) = run;
}

void byte_set_add_word(byte_set *set, uintptr_t word, uint64_t mask) {
  if (!mask) return;
  byte_run *last = last_run(set);
  if (last && last->end == word && last->mask == mask) {
    last->end++;
    return;
  }
  if (last && last->end == word + 1) {
    mask |= last->mask;
    if (--last->end == last->first) set->count--;
  }
  add_run(set, (byte_run){word, word + 1, mask});
}

void byte_set_add_words(byte_set *set, const uint64_t *masks, uintptr_t first, uintptr_t end) {
  for (uintptr_t word = first; first < end; first = word) {
    while (word < end && masks[word] == masks[first]) word++;
    if (masks[first]) add_run(set, (byte_run){first, word, masks[first]});
  }
}

void byte_set_add_range(byte_set *set, uintptr_t start, size_t bytes) {
  uintptr_t end = start + bytes;
  byte_set_add_word(set, start / WORD_BYTES, word_mask(start, end));
  uintptr_t first_whole = start / WORD_BYTES + 1, last = end / WORD_BYTES;
  if (first_whole < last) add_run(set, (byte_run){first_whole, last, UINT64_MAX});
  if (first_whole <= last) byte_set_add_word(set, last, word_mask(last * WORD_BYTES, end));
}

static uintptr_t first_in_run(const byte_set *set, byte_run wanted) {
  size_t low = 0, high = set->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (set->items[middle].end <= wanted.first)
      low = middle + 1;
    else
      high = middle;
  }
  for (size_t i = low; i < set->count && set->items[i].first < wanted.end; i++) {
    uint64_t common = set->items[i].mask & wanted.mask;
    if (common)
      return MAX(set->items[i].first, wanted.first) * WORD_BYTES +
             (unsigned)__builtin_ctzll(common);
  }
  return NO_BYTE;
}

uintptr_t byte_set_first_common(const byte_set *a, const byte_set *b) {
  const byte_set *shorter = a->count < b->count ? a : b, *longer = shorter == a ? b : a;
  uintptr_t offset = NO_BYTE;
  for (size_t i = 0; i < shorter->count && offset == NO_BYTE; i++)
    offset = first_in_run(longer, shorter->items[i]);
  return offset;
}

uintptr_t byte_set_first_in(const byte_set *set, uintptr_t start, size_t bytes) {
  byte_run runs[3];  // all that a range can need, so the array never grows
  byte_set range = {runs, 0, 3};
  byte_set_add_range(&range, start, bytes);
  return byte_set_first_common(&range, set);
}

bool byte_set_equal(const byte_set *a, const byte_set *b) {
  return a->count == b->count &&
         (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof(byte_run)) == 0);
}

size_t byte_set_size(const byte_set *set) {
  size_t bytes = 0;
  for (size_t i = 0; i < set->count; i++)
    bytes += (set->items[i].end - set->items[i].first) *
             (size_t)__builtin_popcountll(set->items[i].mask);
  return bytes;
}

uintptr_t byte_set_end(const byte_set *set) {
  assert(set->count > 0);
  return last_run(set)->end * WORD_BYTES - (unsigned)__builtin_clzll(last_run(set)->mask);
}

size_t byte_set_halves(const byte_set *set) {
  size_t halves = 0;
  for (size_t i = 0; i < set->count; i++) {
    const byte_run run = set->items[i];
    halves += (run.end - run.first) * (size_t)(((uint32_t)run.mask != 0) + (run.mask >> 32 != 0));
  }
  return halves;
}
