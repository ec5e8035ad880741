// A set of offsets in an allocation. That is cut into words of 64 bytes with a bit for each byte,
// and equal neighbours form one run, so a whole array or every other element of it is a single
// item.
#ifndef SIM_MEMORY_BYTE_SET_H
#define SIM_MEMORY_BYTE_SET_H

#include <stdbool.h>
#include <stdint.h>

#include "sim/base/support.h"

enum { WORD_BYTES = 64 };

typedef struct {
  uintptr_t first, end;  // words: offsets divided by WORD_BYTES
  uint64_t mask;
} byte_run;

typedef ARRAY_OF(byte_run) byte_set;

// The bits of the bytes from `start` up to `end` that lie in the word of `start`.
static inline uint64_t word_mask(uintptr_t start, uintptr_t end) {
  size_t count = end - start;
  return (count >= WORD_BYTES ? UINT64_MAX : ((uint64_t)1 << count) - 1) << start % WORD_BYTES;
}

static inline uintptr_t next_word_start(uintptr_t address) {
  return (address / WORD_BYTES + 1) * WORD_BYTES;
}

// Additions must come in ascending order.
void byte_set_add_word(byte_set *set, uintptr_t word, uint64_t mask);
void byte_set_add_words(byte_set *set, const uint64_t *masks, uintptr_t first, uintptr_t end);
void byte_set_add_range(byte_set *set, uintptr_t start, size_t bytes);

// Each returns the lowest such offset, or NO_BYTE.
#define NO_BYTE UINTPTR_MAX
uintptr_t byte_set_first_in(const byte_set *set, uintptr_t start, size_t bytes);
uintptr_t byte_set_first_common(const byte_set *a, const byte_set *b);

bool byte_set_equal(const byte_set *a, const byte_set *b);
size_t byte_set_size(const byte_set *set);
uintptr_t byte_set_end(const byte_set *set);  // just past its last byte; it must have one

// The halves of words, 32 bytes each, in which the set has any byte.
size_t byte_set_halves(const byte_set *set);

#endif
