// Proves that the bytes of a warp's access are written and unclaimed, and marks them as touched. It
// goes by pieces, each within one word of 64 bytes, and with a bit for each of those.
#ifndef SIM_GPU_LOCKSTEP_MARKS_H
#define SIM_GPU_LOCKSTEP_MARKS_H

#include "sim/gpu/lockstep/claims.h"
#include "sim/gpu/lockstep/ledger.h"
#include "sim/gpu/lockstep/shapes.h"

// What is known of an access when its hook is compiled, so that each keeps only its own code.
typedef struct {
  access_kind kind;
  unsigned bytes;
  bool is_global, is_claimed;
} access_form;

SIM_INLINE bool overwrites(access_form form) {
  return form.kind == ACCESS_WRITE || form.kind == ACCESS_SIGNAL;
}

SIM_INLINE void claim_piece(access_form form, const access_site *site, claim *on, uint64_t bytes,
                            claim_key key) {
  if (!form.is_global && form.kind != ACCESS_WRITE) require(!(bytes & ~on->saved));
  if (form.kind == ACCESS_READ) claim_read(on, bytes, key);
  if (form.kind == ACCESS_WRITE) claim_write(on, bytes, key, claims_may_follow_read(site));
  if (form.kind == ACCESS_UPDATE) claim_update(on, bytes);
  if (form.kind == ACCESS_SIGNAL) claim_exchange(on, bytes, key);
}

SIM_INLINE void mark_touched(access_form form, const access_site *site, size_t word,
                             uint64_t bytes) {
  if (site->written && overwrites(form)) LEDGER_SET(site->written[word], bytes);
  if (site->written && !overwrites(form)) require(!(bytes & ~site->written[word]));
  LEDGER_SET(((uint64_t *)(void *)site->bits)[word], bytes);
}

SIM_INLINE void mark_piece(access_form form, const access_site *site, size_t word, uint64_t bytes,
                           claim_key key) {
  if (form.is_claimed) claim_piece(form, site, claim_on(site, word), bytes, key);
  if (form.is_global) mark_touched(form, site, word, bytes);
}

SIM_INLINE claim_key key_of_lane(access_form form, size_t offset, unsigned lane) {
  return claim_key_of(offset, form.bytes, warp_now->first_rank + lane);
}

SIM_INLINE void mark_spot(access_form form, const access_site *site, size_t offset,
                          uint32_t lanes) {
  const bool is_crowded = lanes & (lanes - 1);
  require(!is_crowded || !overwrites(form));
  mark_piece(form, site, offset / WORD_BYTES, element_mask(offset, form.bytes),
             is_crowded ? KEY_OF_SEVERAL : key_of_lane(form, offset, lowest_lane(lanes)));
}

SIM_INLINE void mark_row(access_form form, const access_site *site, size_t offset,
                         const lane_group *row) {
  const claim_key key = key_of_lane(form, offset, row->first);
  const size_t last = offset + (size_t)(row->end - row->start) - 1;
  uint64_t bytes = UINT64_MAX << offset % WORD_BYTES;
  for (size_t word = offset / WORD_BYTES; word <= last / WORD_BYTES; word++, bytes = UINT64_MAX) {
    if (word == last / WORD_BYTES) bytes &= UINT64_MAX >> (63 - last % WORD_BYTES);
    mark_piece(form, site, word, bytes, key);
  }
}

SIM_INLINE void mark_gapped_row(access_form form, const access_site *site, size_t offset,
                                const lane_group *row) {
  const claim_key key = key_of_lane(form, offset, row->first);
  for (uint64_t rest = row->lanes >> row->first; rest; offset = next_word_start(offset)) {
    const size_t fitting = (WORD_BYTES - offset % WORD_BYTES) / form.bytes;
    const uint64_t taken = rest & UINT64_MAX >> (64 - fitting);
    mark_piece(form, site, offset / WORD_BYTES,
               bits_widened(taken, form.bytes) << offset % WORD_BYTES, key);
    rest = rest >> (fitting - 1) >> 1;
  }
}

SIM_INLINE void mark_strided(access_form form, const access_site *site, size_t offset,
                             const lane_group *group) {
  const claim_key key = claim_key_of(offset, group->stride, warp_now->first_rank + group->first);
  for (uint64_t left = group->lanes >> group->first; left;) {
    uint64_t bytes = group->comb << offset % WORD_BYTES;
    const unsigned fitting = (unsigned)__builtin_popcountll(bytes) / form.bytes;
    FOR_EACH_LANE(absent, (uint32_t)(~left & ((1ULL << fitting) - 1)))
      bytes ^= element_mask(offset + absent * group->stride, form.bytes);
    mark_piece(form, site, offset / WORD_BYTES, bytes, key);
    offset += fitting * group->stride;
    left >>= fitting;
  }
}

// `offset` is that of the first lane of the site's shape.
SIM_INLINE void mark_shape(access_form form, const access_site *site, size_t offset) {
  FOR_EACH_GROUP(group, site->shape) {
    const size_t start = offset + (size_t)group->start;
    if (group->kind == GROUP_ROW)
      mark_row(form, site, start, group);
    else if (group->kind == GROUP_SPOT)
      mark_spot(form, site, start, group->lanes);
    else if (group->kind == GROUP_GAPPED)
      mark_gapped_row(form, site, start, group);
    else if (group->kind == GROUP_STRIDED)
      mark_strided(form, site, start, group);
    else
      FOR_EACH_LANE(lane, group->lanes)
        mark_spot(form, site, offset + shape_place(site->shape, lane), 1U << lane);
  }
}

// Returns the lanes that may be the first of the kernel on their elements. In a histogram, few are.
SIM_INLINE uint32_t mark_atomics(access_form form, const access_site *site, size_t offset) {
  const warp_shape *shape = site->shape;
  if (!shape->is_scattered || form.kind != ACCESS_UPDATE) {
    mark_shape(form, site, offset);
    return shape->lanes;
  }
  uint32_t fresh = 0;
  FOR_EACH_LANE(lane, shape->lanes) {
    const size_t at = offset + shape_place(shape, lane);
    const uint64_t bytes = element_mask(at, form.bytes);
    claim *on = claim_on(site, at / WORD_BYTES);
    if (claim_has_family(on, bytes)) continue;
    claim_piece(form, site, on, bytes, KEY_OF_SEVERAL);
    if (!form.is_global || !(bytes & ~on->updated_by_blocks)) continue;
    mark_touched(form, site, at / WORD_BYTES, bytes);
    fresh |= 1U << lane;
  }
  return fresh;
}

#endif
