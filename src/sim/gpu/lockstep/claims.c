// Between two barriers, each byte that a block touches must be one of four things:
//
//   one thread's own       which may read and write it, and pass it on at an exchange in its warp
//   crowded                several threads read it, and none writes
//   updated                only atomics touch it, in the threads' order or in one that is as good
//   restated               threads store what it holds already
//
// What earlier blocks have done to it must agree with that too. Then there is no race, and the
// order of the threads changes no value. Anything else may be harmless, but is for races/ to judge.
//
// A claim also keeps what its word held before the block's first store.
#include "sim/gpu/lockstep/claims.h"

#include "sim/base/mode.h"
#include "sim/gpu/global.h"
#include "sim/gpu/lockstep/shapes.h"

enum { MOST_CLAIMS = 1 << 17 };  // 61 MiB, for 8 MiB of arrays

claim_table claims;

void claims_begin_block(void) {
  claims.count = 0;
  claims.blocks_first = claims.spell + 1;
}

void claims_open(shadow *in) {
  if (!in->claim_of_word)
    in->claim_of_word = sim_zeroed(in->bytes / WORD_BYTES + 1, sizeof(uint32_t));
}

static uint64_t touched(const operand *in, access_kind kind, size_t word) {
  return in && in->uses[kind].first_site ? in->of->touches[kind].bits[word] : 0;
}

static void make_room(void) {
  ENTER_SIMULATOR;
  if (claims.count >= MOST_CLAIMS) lockstep_give_up_for_long();
  claims.capacity = MAX(2 * claims.capacity, 64);
  claims.items = sim_resized(claims.items, claims.capacity * sizeof(claim));
}

// This block has not touched the word yet, so all its touches are those of others.
claim *claims_add(const access_site *site, size_t word) {
  const region *in = &site->last;
  if (claims.count == claims.capacity) make_room();
  const byte_uses by_blocks = {touched(in->global, ACCESS_READ, word),
                               touched(in->global, ACCESS_WRITE, word)};
  const uint64_t updated_by_blocks = touched(in->global, ACCESS_UPDATE, word);
  site->claimed_in->claim_of_word[word] = (uint32_t)claims.count;
  claim *added = &claims.items[claims.count++];
  added->address = in->range.start + word * WORD_BYTES;
  added->bytes = MIN(in->range.end - added->address, WORD_BYTES);
  added->word = word;
  added->saved = 0;
  added->by_blocks = by_blocks;
  added->updated_by_blocks = updated_by_blocks;
  claim_begin_stretch(added);
  claim_begin_spell(added);
  return added;
}

void claim_save(claim *of) {
  if (of->bytes == WORD_BYTES)
    memcpy(of->before, (const void *)of->address, WORD_BYTES);
  else
    memcpy(of->before, (const void *)of->address, of->bytes);
}

static claim_key rank_at(claim_key key, size_t offset) {
  return (claim_key)(offset / (uint8_t)key << 8) - (key ^ (uint8_t)key);
}

// Two keys of one stride agree on no byte unless they are equal.
uint64_t claim_held_by_others(const claim *of, uint64_t bytes, claim_key key) {
  for (size_t i = 0; i < of->holder_count; i++) {
    if ((uint8_t)of->keys[i] == (uint8_t)key) continue;
    for (uint64_t rest = bytes & of->held[i]; rest; rest &= rest - 1) {
      const size_t offset = of->word * WORD_BYTES + (size_t)__builtin_ctzll(rest);
      if (rank_at(key, offset) == rank_at(of->keys[i], offset)) bytes ^= rest & -rest;
    }
  }
  return bytes;
}

void claim_keep_order(claim *of, uint64_t bytes) {
  if (!of->atomics.updated || of->atomics.number != claims.atomic.number) of->atomics.latest = 0;
  of->atomics.number = claims.atomic.number;
  for (uint64_t rest = bytes & ~of->atomics.latest; rest;) {
    const size_t first = (size_t)__builtin_ctzll(rest);
    uint32_t *order = &of->orders[first / SMALLEST_ATOMIC];
    require(!(of->atomics.updated >> first & 1) || *order <= claims.atomic.first_order);
    *order = (uint32_t)claims.atomic.last_order;
    rest &= ~element_mask(first, SMALLEST_ATOMIC);
  }
  of->atomics.latest |= bytes;
}

void claims_undo(void) {
  for (const claim *each = claims.items; each && each < claims.items + claims.count; each++)
    for (uint64_t rest = each->saved; rest; rest &= rest - 1)
      ((char *)each->address)[__builtin_ctzll(rest)] = each->before[__builtin_ctzll(rest)];
}
