// Between most barriers, a shared array is only read, or else all its accesses have one key:
//
//   before = sums[t - gap];     loads alone
//   __syncthreads();
//   sums[t] += before;          each thread keeps to its element
//   __syncthreads();
//   atomicAdd(&sums[bin], 1);   atomics of one family, which can be made in any order
//
// While either holds, and the block has written those bytes before, an access is a mere glance, and
// needs no claims. If a later one spoils that, the bet is lost, and a site gives up glancing.
#ifndef SIM_GPU_LOCKSTEP_GLANCES_H
#define SIM_GPU_LOCKSTEP_GLANCES_H

#include "sim/gpu/lockstep/claims.h"

enum { USE_LOADS = 1, USE_STORES = 2 };

// Also finds how much of the array the block has written, from its start.
static inline void glances_begin_stretch(const access_site *site) {
  array_uses *all = &site->claimed_in->uses;
  if (all->stretch < claims.blocks_first) all->written_bytes = 0;
  all->stretch = claims.stretch;
  all->glanced = all->claimed = 0;
  while (all->written_bytes < site->room) {
    const size_t word = all->written_bytes / WORD_BYTES;
    const uint64_t unwritten = ~claim_on(site, word)->saved;
    all->written_bytes =
        word * WORD_BYTES + (unwritten ? (size_t)__builtin_ctzll(unwritten) : WORD_BYTES);
    if (unwritten) return;
  }
}

SIM_INLINE bool uses_clash(unsigned some, unsigned others) {
  return some && others && (some | others) & USE_STORES;
}

static inline _Noreturn void glances_blame(access_site *site) {
  site->needs_claims = true;
  umsim_give_up();
}

// It is unlike any thread's key, which has 32 bits.
SIM_INLINE uint64_t key_of_family(void) {
  return claims.atomic.family ? ~(uint64_t)claims.atomic.family : KEY_OF_SEVERAL;
}

// Returns false if the access, up to that offset, needs its claims.
SIM_INLINE bool glance(access_site *site, access_kind kind, size_t end, uint64_t key) {
  array_uses *all = &site->claimed_in->uses;
  const unsigned use = kind == ACCESS_READ ? USE_LOADS : USE_STORES;
  if (all->stretch != claims.stretch) glances_begin_stretch(site);
  if (site->needs_claims || end > all->written_bytes || uses_clash(use, all->claimed) ||
      (use == USE_STORES && key == KEY_OF_SEVERAL)) {
    if (uses_clash(use, all->glanced)) glances_blame(all->glancer);
    all->claimed |= use;
    return false;
  }
  all->key = !all->glanced || all->key == key ? key : KEY_OF_SEVERAL;
  all->glanced |= use;
  all->glancer = site;
  if ((all->glanced & USE_STORES && all->key == KEY_OF_SEVERAL) ||
      (kind == ACCESS_WRITE && all->glanced & USE_LOADS && !claims_may_follow_read(site)))
    glances_blame(site);
  return true;
}

#endif
