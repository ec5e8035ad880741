#include "sim/gpu/global.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/base/mode.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/partners/findings.h"
#include "sim/memory/footprint.h"
#include "sim/memory/managed.h"
#include "sim/memory/memory_mistakes.h"
#include "sim/memory/written.h"
#include "sim/order/thread.h"

static ARRAY_OF(operand *) operands;
static uint64_t visits_noted;
static void (*watcher)(const umsim_access *access);

void global_set_watcher(void (*watch)(const umsim_access *access)) {
  if (!watcher) watcher = watch;
}

bool global_has_watcher(void) {
  return watcher != NULL;
}

operand *global_operand_at(size_t number) {
  return number < operands.count ? operands.items[number] : NULL;
}

static bool may_race(void) {
  const kernel *k = gpu_now.kernel;
  return sim_get_settings()->checks && k->blocks * k->block_threads > 1;
}

operand *global_operand(allocation *of) {
  if (of->operand < operands.count && operands.items[of->operand]->of == of)
    return operands.items[of->operand];
  of->operand = operands.count;
  operand *added = sim_duplicate(&(operand){of, .number = of->operand}, sizeof *added);
  added->is_watched = may_race() && of->origin != FROM_CONSTANT &&
                      launch_may_store(&gpu_now.kernel->launch, (address_range){of->low, of->high},
                                       allocation_is_variable(of));
  added->cells = (shadow){.bytes = of->bytes, .global = added};
  *ARRAY_APPEND(operands) = added;
  return added;
}

// A pointer that has strayed from another allocation can bring a store that umcc did not foresee.
static void begin_use(operand *in, access_kind kind, access_site *site) {
  partner_gives_up();
  in->uses[kind] = (operand_use){site, .need = managed_need(kind)};
  touches_open(in->of, kind);
  if (!access_stores(kind)) return;
  in->is_stored_to = true;
  if (!in->is_watched && may_race()) in->is_watched = in->cells.missed_reads = true;
  sites_disarm();
}

// An access ---------------------------------------------------------------------------------------

static const source_line *line_of(access_site *site, const kernel *launch) {
  if (!site->line) site->line = place_at(site).source;
  return site->line ? site->line : launch->work->label.where.source;
}

void global_note_visit(const global_visit *visit) {
  allocation *of = visit->of;
  if (is_partner) findings_note_visit(visit);
  touches_visit(
      of, &of->touches[visit->kind], visit->offset,
      (page_visit){
          visit->step, visit->last_step, visit->times, visit->block, visits_noted++,
          .origin = of->model && !is_partner ? line_of(visit->site, gpu_now.kernel) : NULL});
}

static void count(allocation *of, access_site *site, size_t offset, memory_access access) {
  touches *table = &of->touches[access.kind];
  const uint64_t step = steps_next(&gpu_now.steps, site->burst, access_stores(access.kind));
  for (size_t at = offset, end = offset + access.bytes; at < end; at = next_word_start(at)) {
    if (!touches_cover(&table->pages[at / PAGING_PAGE_BYTES], step))
      global_note_visit(
          &(global_visit){of, access.kind, site, at, step, step, 1, gpu_now.block->number});
    touches_mark(table, at, MIN(end, next_word_start(at)) - at);
  }
  steps_take(&gpu_now.steps, &site->burst, access_stores(access.kind));
}

static void show_watcher(memory_access access, bool stores) {
  const uint64_t number = gpu_now.block->number;
  const int64_t allowance =
      host_allowance.accesses_left;  // the watcher is host code, but not the program's
  watcher(&(umsim_access){(const void *)access.address, access.bytes, stores, gpu_now.kernel->gpu,
                          number, number * gpu_now.kernel->block_threads + gpu_now.thread->rank});
  host_allowance.accesses_left = allowance;
}

static void check_written(const allocation *of, memory_access access) {
  const uint64_t flags = site_of(access)->facts.flags;
  if (!of->written || flags & UMSIM_SITE_KEEPS || written_any(of, access.address, access.bytes))
    return;
  if (!(flags & UMSIM_SITE_COPIES && written_may_be_padding(of, access.address, access.bytes)))
    report_unwritten_read(access, of);
}

void global_arm(access_site *site, access_kind kind, size_t bytes) {
  operand *in = site->last.global;
  const touches *table = &in->of->touches[kind];
  site_arm(site, bytes, in->is_watched || in->of->written ? PATH_GLOBAL_CHECKED : PATH_GLOBAL);
  site->pages = table->pages;
  site->bits = (uint8_t *)table->bits;
  site->written = in->of->written;
  site->shadow = in->is_watched ? &in->cells : NULL;
}

// By CUDA's rules, volatile accesses and exchanges in global memory race with no atomic, nor with
// each other.
static void see_races(operand *in, memory_access access, size_t offset, bool narrows) {
  if (!in->is_watched || access.kind == ACCESS_POLL || access.kind == ACCESS_SIGNAL) return;
  const race_use use = access.kind == ACCESS_READ    ? RACE_READ
                       : access.kind == ACCESS_WRITE ? RACE_WRITE
                                                     : RACE_UPDATE;
  race_access made = {use, &in->cells, offset, access, gpu_now.thread->stored, .narrows = narrows};
  made.changes = use == RACE_WRITE &&
                 (race_store_differs(&made) || !written_any(in->of, access.address, access.bytes));
  in->has_compared_load |= (site_of(access)->facts.flags & UMSIM_SITE_COMPARED) != 0;
  race_see(&made);
}

// `narrows` is for updates: see race_access.
static void see(const region *where, memory_access access, bool narrows) {
  operand *in = where->global;
  access_site *site = site_of(access);
  const size_t offset = access.address - where->range.start;
  const bool stores = access_stores(access.kind);
  if (!in->uses[access.kind].first_site) begin_use(in, access.kind, site);
  see_races(in, access, offset, narrows);
  if (stores)
    written_mark(in->of, access.address, access.bytes);
  else
    check_written(in->of, access);
  if (sample_is_on())
    sample_access(&in->uses[access.kind].sample, access, offset,
                  steps_next(&gpu_now.steps, site->burst, stores));
  else if (site->elements == 0 && !watcher && !access_communicates(access.kind))
    global_arm(site, access.kind, access.bytes);
  count(in->of, site, offset, access);
  if (watcher) show_watcher(access, stores);
}

void global_access(const region *in, memory_access access) {
  see(in, access, false);
}

void global_atomic(const region *in, memory_access access, umsim_scope scope,
                   umsim_atomic_role role) {
  if (role != UMSIM_EXCHANGES) check_written(in->global->of, access);
  if (watcher) show_watcher(access, false);
  see(in, access, role == UMSIM_NARROWS);
  operand_use *use = &in->global->uses[access.kind];
  use->atomics++;
  use->sample.sums_floats |= role == UMSIM_SUMS;
  use->has_local_atomics |= scope != UMSIM_SCOPE_SYSTEM;
  if (scope == UMSIM_SCOPE_SYSTEM) use->need = PAGING_ATOMIC;
}

// The end of a turn -------------------------------------------------------------------------------

static int owner_of(const allocation *of) {
  if (of->kind == MEMORY_PINNED) return PAGING_CPU;
  return of->kind == MEMORY_DEVICE ? of->device : PAGING_NOWHERE;
}

typedef struct {
  allocation *on;
  footprint left;
} footprint_to_leave;

static footprint_to_leave take_use(const operand *in, access_kind kind, const kernel *launch,
                                   kernel_turn *turn) {
  const operand_use *use = &in->uses[kind];
  touches *table = &in->of->touches[kind];
  kernel_traffic traffic = {use->need,
                            access_stores(kind),
                            owner_of(in->of),
                            touches_bytes(table),
                            .atomics = use->atomics,
                            .pointer = (const void *)in->of->start,
                            .address = in->of->model,
                            .line = line_of((access_site *)use->first_site, launch)};
  footprint_forget_awaited(in->of);  // first, since one of an array of structs is large
  const byte_set bytes = touches_take(in->of, table, turn);
  sample_scale_up(&use->sample, kind, &bytes, in->uses[ACCESS_READ].first_site != NULL,
                  turn->usage.blocks, &traffic);
  *ARRAY_APPEND(turn->traffic) = traffic;
  if (traffic.stores && byte_set_size(&bytes) == in->of->bytes) written_mark_all(in->of);
  const place where = use->atomics > 0 ? place_at(use->first_site) : (place){0};
  return (footprint_to_leave){in->of, {kind, bytes, use->has_local_atomics, .where = where}};
}

static int compare_visits(const void *a, const void *b) {
  const page_visit *left = a, *right = b;
  if (left->first_step != right->first_step) return left->first_step < right->first_step ? -1 : 1;
  return (left->arrival > right->arrival) - (left->arrival < right->arrival);
}

void global_submit(kernel *ended, kernel_turn *turn, bool gives_order) {
  ARRAY_OF(footprint_to_leave) footprints = {0};
  if (watcher) watcher(&(umsim_access){.gpu = ended->gpu});
  for (int kind = ACCESS_KINDS; kind-- > 0;) {  // polls and atomics first
    for (size_t i = 0; i < operands.count; i++) {
      const operand *in = operands.items[i];
      if (in->uses[kind].first_site && in->of->touches[kind].touched_pages.count > 0)
        *ARRAY_APPEND(footprints) = take_use(in, (access_kind)kind, ended, turn);
    }
  }
  for (; operands.count > 0; free(operands.items[--operands.count]))
    shadow_free(&operands.items[operands.count - 1]->cells);
  shadows_end_turn();
  if (turn->visits.count > 0)
    qsort(turn->visits.items, turn->visits.count, sizeof(page_visit), compare_visits);
  sample_end_turn(turn);
  work_submit(ended->work, (model_request){REQUEST_KERNEL, .turn = turn});
  for (size_t i = 0; i < footprints.count; i++) {
    footprint_to_leave *each = &footprints.items[i];
    each->left.gives_order = gives_order;
    footprint_leave(ended->work, each->on, each->left);
  }
  free(footprints.items);
}
