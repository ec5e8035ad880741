#include "sim/gpu/lockstep/walks.h"

#include "sim/base/mode.h"
#include "sim/gpu/lockstep/ledger.h"

static ARRAY_OF(access_site *) walkers;

static void list(access_site *site) {
  ENTER_SIMULATOR;
  *ARRAY_APPEND(walkers) = site;
  site->shape->walk.is_listed = true;
}

void walk_begin(access_site *site, size_t offset) {
  if (!site->shape->walk.is_listed) list(site);
  walk_end(site);
  site->shape->walk.start = offset;
}

// Setting a byte of bits, and no word, keeps each lane from waiting for the one before.
static void mark_elements(const access_site *site, size_t offset, size_t bytes) {
  const warp_shape *shape = site->shape;
  uint8_t *all = site->bits;
  FOR_EACH_LANE(lane, shape->lanes) {
    const size_t at = offset + shape_place(shape, lane);
    LEDGER_SET(all[at / 8], element_mask(at % 8, bytes));
  }
}

static void mark_range(const access_site *site, size_t start, size_t end) {
  uint64_t *all = (uint64_t *)(void *)site->bits;
  for (size_t at = start; at < end; at = next_word_start(at))
    LEDGER_SET(all[at / WORD_BYTES], word_mask(at, end));
}

static void mark_rows(const access_site *site, size_t offset, size_t bytes) {
  size_t start = offset, end = offset;
  FOR_EACH_LANE(lane, site->shape->lanes) {
    const size_t at = offset + shape_place(site->shape, lane);
    if (at != end) mark_range(site, start, end), start = at;
    end = at + bytes;
  }
  mark_range(site, start, end);
}

void walk_end(const access_site *site) {
  const size_t start = site->shape->walk.start, bytes = site->shape->walk.bytes;
  if (bytes == 0) return;
  site->shape->walk.bytes = 0;
  if (bytes == 1U << site->size_shift && bytes <= 8)
    mark_elements(site, start, bytes);
  else
    mark_rows(site, start, bytes);
}

void walks_undo(void) {
  while (walkers.count > 0) {
    warp_shape *shape = walkers.items[--walkers.count]->shape;
    shape->walk.bytes = 0;
    shape->walk.is_listed = false;
  }
}

void walks_keep(void) {
  for (size_t i = 0; i < walkers.count; i++) walk_end(walkers.items[i]);
  walks_undo();
}
