// A cell for every word of global memory would take eight times the memory itself. But of an
// earlier block we need only know that it touched the bytes, and the kernel's touches have that, a
// bit for each. So cells exist only for what the running block has touched, in chunks:
//
//   absent --first access: filled from the bits--> live --the block ends--> absent
//                                                   |  ^
//             the block ends, and has released it   v  |  first access by a later block
//                                                   kept
//
// Shared memory's cells start empty, and are never kept. If there are too many chunks, those of
// global memory are forgotten, and start empty too. So a race can be missed, but none is made up.
#include "sim/gpu/races/shadow.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/base/mode.h"
#include "sim/gpu/global.h"

enum { LARGEST_SHIFT = 4, MOST_CHUNKS = 1 << 17 };  // 64 MiB of live ones, and as much of kept

typedef struct {
  shadow *of;
  size_t number;
  stamp since;
} live_chunk;

static const access_kind KIND_OF[RACE_USES] = {ACCESS_READ, ACCESS_WRITE, ACCESS_UPDATE};

race_cell (*shadow_pool)[CHUNK_CELLS];
static size_t pool_count, pool_capacity, kept_count;
static ARRAY_OF(uint32_t) unused;
static ARRAY_OF(live_chunk) live;

// It doubles exactly when the cells are halved.
static size_t chunk_count(const shadow *of) {
  return ((of->bytes >> LARGEST_SHIFT) / CHUNK_CELLS + 1) << (LARGEST_SHIFT - of->shift);
}

static uint32_t take_from_pool(void) {
  if (unused.count > 0) return unused.items[--unused.count];
  if (pool_count == pool_capacity) {
    pool_capacity = 2 * pool_capacity + 64;
    shadow_pool = sim_resized(shadow_pool, pool_capacity * sizeof *shadow_pool);
  }
  return (uint32_t)pool_count++;
}

static void let_go(chunk *which, chunk_state state) {
  *ARRAY_APPEND(unused) = which->index;
  which->state = (uint8_t)state;
}

// Making chunks -----------------------------------------------------------------------------------

static void fill_from_bits(const shadow *of, size_t number, race_use use) {
  const operand *in = of->global;
  const access_site *site = in->uses[KIND_OF[use]].first_site;
  const size_t first = number * CHUNK_CELLS;
  const size_t end = MIN((first + CHUNK_CELLS) << of->shift, of->bytes);
  if (!site || (use == RACE_READ && of->missed_reads)) return;
  const touches *table = &in->of->touches[KIND_OF[use]];
  race_cell *cells = shadow_pool[of->chunks[number].index];
  for (size_t at = first << of->shift; at < end;) {
    const size_t cell = at >> of->shift;
    if (table->bits[at / WORD_BYTES] == 0) {
      at = next_word_start(at);
      continue;
    }
    if (touches_have(table, at))
      cells[cell - first].by[use] =
          STAMP_FOREIGN | site->stamp_field | shadow_has_changed(of, cell);
    at += (size_t)1 << of->shift;
  }
}

static void forget_live_chunks(void) {
  size_t count = 0;
  for (size_t i = 0; i < live.count; i++) {
    if (live.items[i].of->shared)
      live.items[count++] = live.items[i];
    else
      let_go(&live.items[i].of->chunks[live.items[i].number], CHUNK_FORGOTTEN);
  }
  live.count = count;
}

void shadow_bring(shadow *of, size_t number) {
  ENTER_SIMULATOR;
  chunk *wanted = &of->chunks[number];
  assert(wanted->state != CHUNK_LIVE && number < chunk_count(of));
  if (live.count >= MOST_CHUNKS) forget_live_chunks();
  *ARRAY_APPEND(live) = (live_chunk){of, number, gpu_now.mine};
  if (wanted->state == CHUNK_KEPT) {
    kept_count--;
  } else {
    wanted->index = take_from_pool();
    memset(shadow_pool[wanted->index], 0, sizeof *shadow_pool);
    for (race_use use = 0; of->global && wanted->state == CHUNK_ABSENT && use < RACE_USES; use++)
      fill_from_bits(of, number, use);
  }
  wanted->state_before = wanted->state;
  wanted->state = CHUNK_LIVE;
}

// Making cells smaller ----------------------------------------------------------------------------

// Each half of a chunk becomes a chunk, in which each cell stands twice.
static chunk half_of(chunk whole, size_t half) {
  chunk made = {.state = whole.state, .state_before = whole.state_before};
  const bool has_cells = whole.state == CHUNK_LIVE || whole.state == CHUNK_KEPT;
  if (has_cells) made.index = take_from_pool();
  for (size_t i = 0; i < CHUNK_CELLS; i++) {
    const size_t from = (half * CHUNK_CELLS + i) / 2;
    made.changed |= (uint16_t)((whole.changed >> from & 1) << i);
    if (has_cells) shadow_pool[made.index][i] = shadow_pool[whole.index][from];
  }
  return made;
}

static void halve_cells(shadow *of) {
  chunk *old = of->chunks;
  const size_t count = chunk_count(of);
  of->shift--;
  of->chunks = sim_zeroed(2 * count, sizeof(chunk));
  for (size_t i = 0; i < count; i++) {
    if (old[i].state == CHUNK_ABSENT && old[i].changed == 0) continue;
    for (size_t half = 0; half < 2; half++) of->chunks[2 * i + half] = half_of(old[i], half);
    kept_count += old[i].state == CHUNK_KEPT;
    if (old[i].state == CHUNK_LIVE || old[i].state == CHUNK_KEPT) let_go(&old[i], CHUNK_ABSENT);
  }
  for (size_t i = live.count; i-- > 0;) {
    if (live.items[i].of != of) continue;
    const live_chunk upper = {of, (live.items[i].number *= 2) + 1, live.items[i].since};
    *ARRAY_APPEND(live) = upper;
  }
  free(old);
  sites_disarm();
}

void shadow_fit(shadow *of, size_t offset, size_t bytes) {
  const unsigned shift = (unsigned)__builtin_ctzll(offset | bytes | 1U << LARGEST_SHIFT);
  if (!of->chunks) {
    of->shift = shift;
    of->chunks = sim_zeroed(chunk_count(of), sizeof(chunk));
  }
  while (of->shift > shift) halve_cells(of);
}

// Ending ------------------------------------------------------------------------------------------

static void keep(chunk *which) {
  for (race_cell *cell = shadow_pool[which->index], *end = cell + CHUNK_CELLS; cell < end; cell++) {
    for (race_use use = 0; use < RACE_USES; use++)
      if (cell->by[use]) cell->by[use] |= STAMP_FOREIGN;
    if (cell->last_read) cell->last_read |= STAMP_FOREIGN;
  }
  which->state = CHUNK_KEPT;
  kept_count++;
}

void shadows_end_block(stamp released) {
  while (live.count > 0) {
    const live_chunk each = live.items[--live.count];
    chunk *which = &each.of->chunks[each.number];
    if (each.of->shared) which->changed = 0;
    if (each.of->shared || (which->state_before != CHUNK_KEPT && each.since >= released))
      let_go(which, which->state_before);
    else if (kept_count < MOST_CHUNKS)
      keep(which);
    else
      let_go(which, CHUNK_FORGOTTEN);
  }
}

void shadows_end_turn(void) {
  live.count = unused.count = pool_count = kept_count = 0;
}

void shadow_free(shadow *of) {
  free(of->claim_of_word);
  free(of->chunks);
  free(of->deferred.items);
}
