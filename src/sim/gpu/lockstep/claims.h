// Proves that the threads of a block in lockstep keep out of each other's way.
#ifndef SIM_GPU_LOCKSTEP_CLAIMS_H
#define SIM_GPU_LOCKSTEP_CLAIMS_H

#include "sim/gpu/lockstep/warp.h"
#include "sim/gpu/races/shadow.h"
#include "sim/memory/byte_set.h"

// Says which thread has which byte, where each has one in every `stride`: the byte's offset divided
// by that, less the upper bits of the key, is the thread's rank. The lowest eight are the stride.
typedef uint32_t claim_key;
enum { KEY_OF_SEVERAL = 0, MOST_HOLDERS = 16, SMALLEST_ATOMIC = 4 };

SIM_INLINE claim_key claim_key_of(size_t offset, size_t stride, unsigned rank) {
  return (claim_key)((offset / stride - rank) << 8 | stride);
}

typedef struct {
  uint64_t read, written;
} byte_uses;

// Of one word of 64 bytes. Each set of its bytes is a mask.
typedef struct {
  uintptr_t address;
  uint64_t first_spell, spell;  // in which it was first used since the barrier, and last
  byte_uses now;                // in that spell
  uint64_t crowded;             // that several lanes have read in it
  byte_uses by_warp;            // in that warp's earlier spells, since the barrier
  byte_uses by_others;          // other warps since the barrier, and other blocks
  uint64_t updated;             // by atomics, since the barrier or in other blocks
  uint64_t saved;               // that this block has stored to, at any time
  size_t holder_count;
  claim_key keys[MOST_HOLDERS];
  uint64_t held[MOST_HOLDERS];

  byte_uses by_blocks;
  uint64_t updated_by_blocks;
  size_t word, bytes;  // fewer than 64 at the end of an array
  struct {
    uint64_t updated;  // since the barrier
    uintptr_t family;
    uint64_t number, latest;  // of the last atomic that keeps an order, and what it has updated
  } atomics;
  char before[WORD_BYTES];
  uint32_t orders[WORD_BYTES / SMALLEST_ATOMIC];  // of the last lane of the last atomic on each
} claim;

typedef struct {
  claim *items;
  size_t count, capacity;
  uint64_t spell;  // a warp's run from one barrier or exchange to the next; they count up from 1
  uint64_t warps_first;  // the running warp's first spell since the barrier
  uint64_t stretch;      // any warp's first since then, which stands for the whole stretch
  uint64_t blocks_first;
  struct {  // of the whole warp, that is being seen
    uintptr_t family;
    uint64_t number;
    uint64_t first_order, last_order;  // of its first and its last lane
    bool has_order;
  } atomic;
} claim_table;

extern claim_table claims;

void claims_begin_block(void);

static inline void claims_pass_barrier(void) {
  claims.stretch = claims.spell + 1;
}

static inline void claims_begin_spell(void) {
  claims.spell++;
}

static inline void claims_begin_warp(void) {
  claims.warps_first = ++claims.spell;
}

// Puts back what the block has stored.
void claims_undo(void);

// Call once before claim_on.
void claims_open(shadow *in);
claim *claims_add(const access_site *site, size_t word);
void claim_save(claim *of);

SIM_INLINE void claim_begin_stretch(claim *of) {
  of->first_spell = claims.spell;
  of->by_others.read = of->by_blocks.read;  // one by one: a wide load would await their stores
  of->by_others.written = of->by_blocks.written;
  of->updated = of->updated_by_blocks;
  of->atomics.updated = 0;
  of->by_warp = (byte_uses){0};
}

SIM_INLINE void uses_add(byte_uses *to, byte_uses more) {
  to->read |= more.read, to->written |= more.written;
}

SIM_INLINE void claim_begin_spell(claim *of) {
  of->spell = claims.spell;
  of->now = (byte_uses){0};
  of->crowded = of->holder_count = 0;
}

SIM_INLINE void claim_catch_up(claim *of) {
  if (of->spell < claims.stretch) {
    claim_begin_stretch(of);
  } else {
    uses_add(&of->by_warp, of->now);
    if (of->spell < claims.warps_first)
      uses_add(&of->by_others, of->by_warp), of->by_warp = (byte_uses){0};
  }
  claim_begin_spell(of);
}

// The pointer lasts until the next call.
SIM_INLINE claim *claim_on(const access_site *site, size_t word) {
  const size_t index = site->claimed_in->claim_of_word[word];
  claim *found = claims.items + index;
  if (index >= claims.count || found->address != site->start + word * WORD_BYTES)
    return claims_add(site, word);
  if (found->spell != claims.spell) claim_catch_up(found);
  return found;
}

// Those of the bytes that were taken by another thread than the key gives them to.
uint64_t claim_held_by_others(const claim *of, uint64_t bytes, claim_key key);

// Returns those of the bytes that another thread may have used, and takes the ones that none has.
SIM_INLINE uint64_t claim_take(claim *of, uint64_t bytes, claim_key key) {
  const uint64_t used = bytes & (of->now.read | of->now.written), fresh = bytes ^ used;
  uint64_t others = used;
  for (size_t i = of->holder_count; others && i-- > 0;)
    if (of->keys[i] == key) others &= ~of->held[i];
  if (others) others = claim_held_by_others(of, others, key);
  if (!fresh) return others;
  if (of->holder_count > 0 && of->keys[of->holder_count - 1] == key) {  // a struct's next member
    of->held[of->holder_count - 1] |= fresh;
  } else if (of->holder_count < MOST_HOLDERS) {
    of->keys[of->holder_count] = key;
    of->held[of->holder_count++] = fresh;
  }
  return others;
}

SIM_INLINE void claim_read(claim *of, uint64_t bytes, claim_key key) {
  if (!(bytes & ~of->crowded)) return;
  const uint64_t crowded = key == KEY_OF_SEVERAL ? bytes : claim_take(of, bytes, key);
  require(!((bytes & (of->by_others.written | of->updated)) | (crowded & of->now.written)));
  of->crowded |= crowded;
  of->now.read |= bytes;
}

SIM_INLINE void claim_store(claim *of, uint64_t bytes) {
  if (!of->saved) claim_save(of);
  of->saved |= bytes;
}

// Diagnoses ask whether a site has ever stored where its thread had read, so that must be known.
SIM_INLINE bool claims_may_follow_read(const access_site *site) {
  return site->follows_own_read || !site->shadow;
}

SIM_INLINE void claim_write(claim *of, uint64_t bytes, claim_key key, bool follows_own_read) {
  const uint64_t barred = of->by_others.read | of->by_others.written | of->updated | of->crowded |
                          (follows_own_read ? 0 : of->now.read);
  require(!((bytes & barred) | claim_take(of, bytes, key)));
  of->now.written |= bytes;
  claim_store(of, bytes);
}

// A store that changes nothing may meet other such stores, and loads that came before it.
SIM_INLINE void claim_restate(claim *of, uint64_t bytes, bool follows_own_read) {
  require(!(bytes & (of->saved | of->updated | (follows_own_read ? 0 : of->now.read))));
  of->by_others.written |= bytes;
}

// Atomics -----------------------------------------------------------------------------------------

SIM_INLINE void claims_begin_atomic(uintptr_t family) {
  claims.atomic.family = family;
  claims.atomic.number++;
  claims.atomic.has_order = false;
}

// For each of its cohorts. They are made in the order of their lanes, so none may be a go ahead.
SIM_INLINE void claims_order_atomic(uint64_t first, uint64_t last) {
  require(claims.atomic.family ||
          (last <= UINT32_MAX && (!claims.atomic.has_order || claims.atomic.first_order == first)));
  claims.atomic.first_order = first, claims.atomic.last_order = last;
  claims.atomic.has_order = true;
}

void claim_keep_order(claim *of, uint64_t bytes);

// Whether atomics that can be made in any order with the present one have been there already.
SIM_INLINE bool claim_has_family(const claim *of, uint64_t bytes) {
  return claims.atomic.family && !(bytes & ~of->atomics.updated) &&
         of->atomics.family == claims.atomic.family;
}

SIM_INLINE void claim_update(claim *of, uint64_t bytes) {
  byte_uses plain = of->now;
  uses_add(&plain, of->by_warp), uses_add(&plain, of->by_others);
  if (!of->atomics.updated) of->atomics.family = claims.atomic.family;
  require(!(bytes & (plain.read | plain.written)) && of->atomics.family == claims.atomic.family);
  if (!claims.atomic.family) claim_keep_order(of, bytes);
  of->updated |= bytes, of->atomics.updated |= bytes;
  claim_store(of, bytes);
}

// An exchange races with nothing, and blocks take turns. But within one, threads must not compete.
SIM_INLINE void claim_exchange(claim *of, uint64_t bytes, claim_key key) {
  require(of->first_spell >= claims.warps_first &&
          !((bytes & (of->crowded | of->atomics.updated)) | claim_take(of, bytes, key)));
  of->now.written |= bytes;
  claim_store(of, bytes);
}

#endif
