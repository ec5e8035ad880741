// One access of a whole warp. Its lanes are split into cohorts by their steps, and those into
// groups by their addresses. A group is seen a word of 64 bytes at a time, with a bit for each
// byte:
//
//   index    8 9 10 11   4 4 4 4   70 3
//   group    a row       one spot  two spots of a lane each
//
// Each piece must be in bounds, written and unclaimed, or the bet is off. It is then counted as
// global.c and shared.c would count its lanes.
#include "sim/base/mode.h"
#include "sim/gpu/lockstep/claims.h"
#include "sim/gpu/lockstep/hooks.h"
#include "sim/gpu/lockstep/ledger.h"
#include "sim/gpu/lockstep/vectors.h"
#include "sim/gpu/polling.h"
#include "sim/gpu/shared.h"

// All that is inlined into each hook, where its first three fields are constants.
typedef struct {
  access_kind kind;
  size_t bytes;
  bool is_global;
  access_site *site;
  size_t room;  // of the region
  size_t base;  // as an offset in it
  int64_t scale;
  const int32_t *indices;
  char *values;   // of the lanes: what is stored, or room for what is loaded
  shadow *cells;  // NULL if the kernel has only read this memory
  uint64_t bit;   // of a load
  const cohort *cohort;
  uint64_t step;
} warp_access;

static warp_atomic atomic;  // that is being seen
static _Alignas(64) char loaded[SIM_WARP_SIZE * 16];

// Pieces ------------------------------------------------------------------------------------------

typedef struct {
  size_t offset;  // of its first lane
  unsigned lane, lane_count;
  uint64_t bytes;
  claim_key key;
} piece;

SIM_INLINE void claim_piece(const warp_access *made, piece part) {
  claim *on = claim_on(&made->site->last, made->cells, part.offset / WORD_BYTES);
  if (!made->is_global && made->kind != ACCESS_WRITE) require(!(part.bytes & ~on->saved));
  if (made->kind == ACCESS_READ) claim_read(on, part.bytes, part.key);
  if (made->kind == ACCESS_WRITE)
    claim_write(on, part.bytes, part.key, made->site->follows_own_read || !made->site->shadow);
  if (made->kind == ACCESS_UPDATE) claim_update(on, part.bytes, &atomic);
}

SIM_INLINE void see_piece(const warp_access *made, piece part) {
  if (made->kind != ACCESS_READ || made->cells) claim_piece(made, part);
  if (!made->is_global) return;
  access_site *site = made->site;
  const size_t word = part.offset / WORD_BYTES;
  page_touches *page = &site->pages[part.offset / PAGING_PAGE_BYTES];
  if (site->written && made->kind == ACCESS_WRITE)
    ledger_set_bits(&site->written[word], part.bytes);
  if (site->written && made->kind != ACCESS_WRITE) require(!(part.bytes & ~site->written[word]));
  if (__builtin_expect(!touches_cover(page, made->step), 0))
    ledger_visit(site, made->kind, part.offset, made->step, cohort_order(made->cohort, part.lane));
  ledger_count_bytes(page, part.lane_count * made->bytes);
  ledger_set_bits((uint64_t *)(void *)site->bits + word, part.bytes);
}

// Groups ------------------------------------------------------------------------------------------

// Later blocks may read what a store has left as it was; see races/cell.c. Bit 0 is for `cell`.
SIM_INLINE void mark_changed(shadow *in, size_t cell, uint64_t cells) {
  chunk *each = &in->chunks[cell / CHUNK_CELLS];
  for (cells <<= cell % CHUNK_CELLS; cells; cells >>= CHUNK_CELLS, each++) {
    if (!((uint16_t)cells & ~each->changed)) continue;
    ledger_save(each);
    each->changed |= (uint16_t)cells;
  }
}

// `row` is where lane 0 would be.
SIM_INLINE uint32_t unwritten_lanes(const warp_access *made, size_t row, uint32_t lanes) {
  uint32_t found = 0;
  FOR_EACH_LANE(lane, lanes) {
    const size_t at = row + lane * made->bytes;
    found |= (uint32_t) !(made->site->written[at / WORD_BYTES] & word_mask(at, at + made->bytes))
             << lane;
  }
  return found;
}

SIM_INLINE void note_changes(const warp_access *made, size_t row, uint32_t lanes) {
  const access_site *site = made->site;
  if (!made->is_global || made->kind == ACCESS_READ || !site->shadow) return;
  require(made->bytes == (size_t)1 << site->shadow->shift);
  uint32_t changing = lanes;
  if (made->kind == ACCESS_WRITE)
    changing = vector_differing(made->values, site->start + row, lanes, made->bytes);
  if (site->written && changing != lanes) changing |= unwritten_lanes(made, row, lanes ^ changing);
  const unsigned first = (unsigned)__builtin_ctz(lanes);
  mark_changed(site->shadow, (row + first * made->bytes) / made->bytes, changing >> first);
}

// Lanes whose elements lie as the lanes do, perhaps with gaps. `offset` is the first one's.
SIM_INLINE void see_row(const warp_access *made, size_t offset, uint32_t lanes) {
  const unsigned first = (unsigned)__builtin_ctz(lanes), last = 31 - (unsigned)__builtin_clz(lanes);
  const size_t bytes = made->bytes, row = offset - first * bytes;
  require(offset < made->room && row + last * bytes < made->room);
  const claim_key key = claim_key_of(offset, bytes, warp_now->first_rank + first);
  note_changes(made, row, lanes);
  for (uint64_t rest = lanes; rest;) {
    const unsigned lane = (unsigned)__builtin_ctzll(rest);
    const size_t at = row + lane * bytes, fitting = (WORD_BYTES - at % WORD_BYTES) / bytes;
    const uint64_t taken = rest >> lane & UINT64_MAX >> (64 - fitting);
    see_piece(made, (piece){at, lane, (unsigned)__builtin_popcountll(taken),
                            bits_widened(taken, bytes) << at % WORD_BYTES, key});
    rest ^= taken << lane;
  }
  if (made->kind == ACCESS_WRITE)
    vector_copy(made->site->start + row, (uintptr_t)made->values, lanes, bytes);
}

// Lanes that all have one element.
SIM_INLINE void see_spot(const warp_access *made, size_t offset, uint32_t lanes) {
  const unsigned lane = (unsigned)__builtin_ctz(lanes), count = (unsigned)__builtin_popcount(lanes);
  const size_t bytes = made->bytes;
  require(offset < made->room && (count == 1 || made->kind != ACCESS_WRITE));
  note_changes(made, offset - lane * bytes, 1U << lane);
  see_piece(made, (piece){offset, lane, count, word_mask(offset, offset + bytes),
                          count > 1 ? KEY_OF_SEVERAL
                                    : claim_key_of(offset, bytes, warp_now->first_rank + lane)});
  if (made->kind == ACCESS_WRITE)
    memcpy((void *)(made->site->start + offset), made->values + lane * bytes, bytes);
}

// The first two lanes tell what kind of group is worth looking for. Returns where a load's values
// are, which is the memory itself if they lie there in one row.
SIM_INLINE const void *see_groups(const warp_access *made, uint32_t lanes, uint32_t all_lanes) {
  const size_t bytes = made->bytes;
  const int32_t *indices = made->indices;
  for (uint32_t group = 0; lanes; lanes ^= group) {
    const int first = __builtin_ctz(lanes),
              second = __builtin_ctz((lanes & (lanes - 1)) | 1U << 31);
    const size_t offset = made->base + (size_t)(made->scale * indices[first]);
    const uintptr_t address = made->site->start + offset;
    const int64_t apart = (int64_t)indices[second] - indices[first];
    if (apart == second - first && made->scale == (int64_t)bytes &&
        indices[first] < INT32_MAX - 32) {
      group = lanes & vector_in_row(indices, (uint32_t)indices[first] - (uint32_t)first);
      see_row(made, offset, group);
      const size_t row = offset - (size_t)first * bytes;
      if (made->kind != ACCESS_READ) continue;
      if (group == all_lanes && row <= offset && row + SIM_WARP_SIZE * bytes <= made->room)
        return (const void *)(made->site->start + row);
      vector_copy((uintptr_t)loaded, made->site->start + row, group, bytes);
    } else if (apart == 0) {
      group = lanes & vector_equal(indices, indices[first]);
      see_spot(made, offset, group);
      if (made->kind == ACCESS_READ) vector_fill(loaded, address, group, bytes);
    } else {
      group = 1U << first;
      see_spot(made, offset, group);
      if (made->kind == ACCESS_READ)
        memcpy(loaded + (size_t)first * bytes, (const void *)address, bytes);
    }
  }
  return loaded;
}

// Cohorts -----------------------------------------------------------------------------------------

// Returns the step of the access.
SIM_INLINE uint64_t take_step(cohort *of, const warp_access *made) {
  const bool stores = made->kind != ACCESS_READ;
  uint64_t last_burst = of->loads & made->bit ? of->loads_burst : 0;
  if (steps_end_go(&of->steps, last_burst, stores)) cohort_make_way(of);
  const uint64_t step = steps_next(&of->steps, last_burst, stores);
  steps_take(&of->steps, &last_burst, stores);
  if (stores) return step;
  of->loads = (of->loads_burst == last_burst ? of->loads : 0) | made->bit;
  of->loads_burst = last_burst;
  return step;
}

// One whose result is used might be a poll that sees nothing new, which polling.c must judge.
SIM_INLINE void see_atomic(warp_access *made, cohort *of, uint32_t all_lanes) {
  const bool is_used = made->site->facts.flags & UMSIM_SITE_USED;
  require(!is_used || of->steps.is_loading || of->atomic_step != of->steps.step ||
          of->atomic_in != made->cells);
  if (steps_go_is_over(&of->steps)) cohort_make_way(of);
  if (made->is_global) made->step = take_step(of, made);
  const uint64_t first_order = cohort_order(of, (unsigned)__builtin_ctz(all_lanes));
  require(atomic.family || !made->cohort || atomic.first_order == first_order);
  atomic.first_order = first_order;
  atomic.last_order = cohort_order(of, 31 - (unsigned)__builtin_clz(all_lanes));
  made->cohort = of;
  see_groups(made, of->lanes, all_lanes);
  steps_await_loads(&of->steps);
  of->atomic_step = of->steps.step, of->atomic_in = made->cells;
}

SIM_INLINE const void *see_lanes(const warp_access *made, uint32_t lanes, uint32_t all_lanes) {
  if (made->indices) return see_groups(made, lanes, all_lanes);
  see_spot(made, made->base, lanes);
  return NULL;
}

SIM_INLINE const void *see_in(warp_access made, bool is_global, uint32_t lanes) {
  const void *values = NULL;
  made.is_global = is_global;
  if (!is_global && made.cells)
    ledger.shared_bytes += (unsigned)__builtin_popcount(lanes) * made.bytes;
  if (!is_global && made.kind != ACCESS_UPDATE) return see_lanes(&made, lanes, lanes);
  FOR_EACH_COHORT(each, lanes) {
    if (made.kind == ACCESS_UPDATE) {
      see_atomic(&made, each, lanes);
      continue;
    }
    made.cohort = each;
    made.step = take_step(each, &made);
    values = see_lanes(&made, each->lanes, lanes);
  }
  return values;
}

// Hooks -------------------------------------------------------------------------------------------

// Only a site that some thread has been through in this launch is known to be harmless.
static void prepare(access_site *site, access_kind kind, size_t bytes) {
  ENTER_SIMULATOR;
  operand *global = site->last.global;
  require(site->last.range.end != 0 && !(global && global->cells.missed_reads));
  site->claimed_in = NULL;
  if (global) {
    global_arm(site, kind, bytes);
    if (global->is_stored_to) site->claimed_in = &global->cells;
  } else if (site->last.shared) {
    shared_arm(site, bytes);
    site->claimed_in = &site->last.shared->cells;
  } else {
    site_arm(site, bytes, PATH_NOTHING);
  }
  require(site->claimed_in || kind == ACCESS_READ);
  if (site->claimed_in) claims_open(site->claimed_in);
  site->lockstep_room = site->elements * bytes;
}

SIM_INLINE const void *see(warp_access made, uint32_t lanes, uintptr_t base) {
  access_site *site = made.site;
  if (__builtin_expect(site->lockstep_room == 0, 0)) prepare(site, made.kind, made.bytes);
  made.room = site->lockstep_room;
  made.base = base - site->start;
  made.cells = site->claimed_in;
  require(made.base % made.bytes == 0);
  return site->last.global ? see_in(made, true, lanes) : see_in(made, false, lanes);
}

SIM_INLINE void see_atomics(warp_access made, uint32_t lanes, uintptr_t base) {
  const unsigned lane_count = (unsigned)__builtin_popcount(lanes);
  atomic.number++;
  see(made, lanes, base);
  if (made.site->facts.flags & UMSIM_SITE_USED) ledger.used_atomics += lane_count;
  require(ledger.used_atomics < FEWEST_POLLS_TO_PARK);
  if (!made.site->last.global) return;
  uint64_t *atomics = &made.site->last.global->uses[ACCESS_UPDATE].atomics;
  ledger_save(atomics);
  *atomics += lane_count;
}

// A set for each size, so that the compiler can fold the size away.
#define WARP_HOOKS(size)                                                                          \
  const void *umsim_warp_load_##size(access_site *site, uint32_t lanes, uintptr_t base,           \
                                     int64_t scale, const int32_t *indices, uint64_t bit) {       \
    if (!indices) __builtin_unreachable();                                                        \
    return see((warp_access){ACCESS_READ, size, .site = site, .scale = scale, .indices = indices, \
                             .bit = bit},                                                         \
               lanes, base);                                                                      \
  }                                                                                               \
  void umsim_warp_share_##size(access_site *site, uint32_t lanes, uintptr_t address,              \
                               uint64_t bit) {                                                    \
    see((warp_access){ACCESS_READ, size, .site = site, .bit = bit}, lanes, address);              \
  }                                                                                               \
  void umsim_warp_store_##size(access_site *site, uint32_t lanes, uintptr_t base, int64_t scale,  \
                               const int32_t *indices, const void *values) {                      \
    if (!indices) __builtin_unreachable();                                                        \
    see((warp_access){ACCESS_WRITE, size, .site = site, .scale = scale, .indices = indices,       \
                      .values = (char *)values},                                                  \
        lanes, base);                                                                             \
  }
FOR_EACH_USUAL_SIZE(WARP_HOOKS)

#define ATOMIC_HOOK(size)                                                                         \
  void umsim_warp_atomic_##size(access_site *site, uint32_t lanes, uintptr_t base, int64_t scale, \
                                const int32_t *indices, uintptr_t family) {                       \
    atomic.family = family;                                                                       \
    see_atomics(                                                                                  \
        (warp_access){ACCESS_UPDATE, size, .site = site, .scale = scale, .indices = indices},     \
        lanes, base);                                                                             \
  }
ATOMIC_HOOK(4)
ATOMIC_HOOK(8)
