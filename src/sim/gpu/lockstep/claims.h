// Proves that the threads of a block in lockstep keep out of each other's way.
#ifndef SIM_GPU_LOCKSTEP_CLAIMS_H
#define SIM_GPU_LOCKSTEP_CLAIMS_H

#include "sim/gpu/lockstep/warp.h"
#include "sim/gpu/races/shadow.h"
#include "sim/memory/byte_set.h"

// Says which lane has which bytes. It is the same for neighbouring lanes with neighbouring
// elements.
typedef uint16_t claim_key;
enum { KEY_OF_SEVERAL = UINT16_MAX, MOST_HOLDERS = 16 };

SIM_INLINE claim_key claim_key_of(size_t offset, size_t bytes, unsigned rank) {
  return (claim_key)((offset / bytes - rank) << 3 | (unsigned)__builtin_ctzll(bytes));
}

// Of one word of 64 bytes. Each set of its bytes is a mask.
typedef struct {
  uintptr_t address;
  uint64_t stretch;  // between two barriers, which the following are about
  uint64_t read, written, updated;
  uint64_t crowded;                                    // that several threads have read
  uint64_t others_read, others_wrote, others_updated;  // other blocks, whatever the stretch
  uint64_t saved;                                      // that this block has stored to, at any time
  size_t bytes;                                        // fewer than 64 at the end of an array
  size_t holder_count;
  claim_key keys[MOST_HOLDERS];
  uint64_t held[MOST_HOLDERS];
  struct {
    uintptr_t family;
    uint64_t earlier;  // that were updated before the warp's present atomic
    uint64_t last_order, earlier_order;
    uint64_t number;  // of that atomic
  } atomics;
  char before[WORD_BYTES];
} claim;

typedef struct {
  claim *items;
  size_t count, capacity;
  uint64_t stretch;
} claim_table;

extern claim_table claims;

void claims_begin_block(void);

static inline void claims_pass_barrier(void) {
  claims.stretch++;
}

// Puts back what the block has stored.
void claims_undo(void);

// Call once before claim_on.
void claims_open(shadow *in);
claim *claims_add(const region *in, shadow *cells, size_t word);
void claim_save(claim *of);

// The pointer lasts until the next call.
SIM_INLINE claim *claim_on(const region *in, shadow *cells, size_t word) {
  const size_t index = cells->claims[word];
  claim *found = claims.items + index;
  if (index >= claims.count || found->address != in->range.start + word * WORD_BYTES)
    return claims_add(in, cells, word);
  if (found->stretch != claims.stretch) {
    found->stretch = claims.stretch;
    found->read = found->written = found->updated = found->crowded = 0;
    found->holder_count = 0;
  }
  return found;
}

// Returns those of the bytes that another thread may have used, and takes the ones that none has.
SIM_INLINE uint64_t claim_take(claim *of, uint64_t bytes, claim_key key) {
  const uint64_t used = bytes & (of->read | of->written), fresh = bytes ^ used;
  uint64_t others = used;
  for (size_t i = of->holder_count; others && i-- > 0;)
    if (of->keys[i] == key) others &= ~of->held[i];
  if (fresh && of->holder_count < MOST_HOLDERS) {
    of->keys[of->holder_count] = key;
    of->held[of->holder_count++] = fresh;
  }
  return others;
}

SIM_INLINE void claim_read(claim *of, uint64_t bytes, claim_key key) {
  if (!(bytes & ~of->crowded)) return;
  const uint64_t crowded = key == KEY_OF_SEVERAL ? bytes : claim_take(of, bytes, key);
  require(
      !((bytes & (of->others_wrote | of->others_updated | of->updated)) | (crowded & of->written)));
  of->crowded |= crowded;
  of->read |= bytes;
}

SIM_INLINE void claim_store(claim *of, uint64_t bytes) {
  if (!of->saved) claim_save(of);
  of->saved |= bytes;
}

// Diagnoses ask whether a site has ever stored where its thread had read, so that must be known.
SIM_INLINE void claim_write(claim *of, uint64_t bytes, claim_key key, bool follows_own_read) {
  const uint64_t barred = of->others_read | of->others_wrote | of->others_updated | of->updated |
                          of->crowded | (follows_own_read ? 0 : of->read);
  require(!((bytes & barred) | claim_take(of, bytes, key)));
  of->written |= bytes;
  claim_store(of, bytes);
}

// An atomic of a whole warp. Its orders are its first and its last lane's.
typedef struct {
  uintptr_t family;
  uint64_t number, first_order, last_order;
} warp_atomic;

void claim_keep_order(claim *of, uint64_t bytes, const warp_atomic *made);

SIM_INLINE void claim_update(claim *of, uint64_t bytes, const warp_atomic *made) {
  if (!of->updated) of->atomics.family = made->family;
  require(!(bytes & (of->others_read | of->others_wrote | of->read | of->written)) &&
          of->atomics.family == made->family);
  if (!made->family) claim_keep_order(of, bytes, made);
  of->updated |= bytes;
  claim_store(of, bytes);
}

#endif
