#include "sim/gpu/shared.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/base/mode.h"
#include "sim/gpu/block.h"
#include "sim/gpu/debug/directions.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/races/conflicts.h"
#include "sim/gpu/sample.h"
#include "sim/gpu/thread_mistakes.h"
#include "sim/gpu/words.h"

// Every `extern __shared__` array starts after the first margin; see cc/pass/retarget.c.
_Alignas(1024) char umsim_dynamic_shared[UMSIM_MOST_DYNAMIC_SHARED + 2 * UMSIM_SHARED_MARGIN];

typedef struct {
  uint64_t low;  // where its first margin starts
  shared_variable *variable;
} placed;

static ARRAY_OF(placed) variables;
static shared_variable *dynamic;

// A read of unwritten memory is often half of a race, so its report waits for the block's end.
static struct {
  const shared_variable *in;
  memory_access access;
  unsigned rank;
} unwritten_read;

// Variables ---------------------------------------------------------------------------------------

static size_t room_of(const shared_variable *variable) {
  return variable == dynamic ? UMSIM_MOST_DYNAMIC_SHARED : variable->bytes;
}

static shared_variable *add_variable(shared_variable added) {
  const uint64_t low = added.start - UMSIM_SHARED_MARGIN;
  const size_t index = ARRAY_COUNT_UP_TO(variables, low);
  *ARRAY_INSERT(variables, index) = (placed){low, sim_duplicate(&added, sizeof added)};
  shared_variable *made = variables.items[index].variable;
  made->cells =
      (shadow){.bytes = made->bytes ? made->bytes : UMSIM_MOST_DYNAMIC_SHARED, .shared = made};
  return made;
}

void shared_add(const umsim_variable *declared) {
  add_variable((shared_variable){(uintptr_t)declared->address, declared->bytes,
                                 .name = declared->name,
                                 .where = place_on(source_line_of(&declared->where))});
}

void shared_set_dynamic_bytes(size_t bytes) {
  if (!dynamic)
    dynamic = add_variable(
        (shared_variable){.start = (uintptr_t)umsim_dynamic_shared + UMSIM_SHARED_MARGIN});
  dynamic->bytes = bytes;
}

shared_variable *shared_variable_near(uintptr_t address) {
  const size_t count = ARRAY_COUNT_UP_TO(variables, address);
  shared_variable *found = count > 0 ? variables.items[count - 1].variable : NULL;
  return found && address < found->start + room_of(found) + UMSIM_SHARED_MARGIN ? found : NULL;
}

// Such an address is the variable's number, and then the offset from its first margin.
enum { OFFSET_BITS = 19 };

unsigned umsim_to_shared(const volatile void *address) {
  const size_t count = ARRAY_COUNT_UP_TO(variables, (uintptr_t)address);
  return count > 0 ? (unsigned)(count << OFFSET_BITS |
                                ((uintptr_t)address - variables.items[count - 1].low))
                   : 0;
}

void *umsim_from_shared(unsigned address) {
  const size_t index = (address >> OFFSET_BITS) - 1;
  return index < variables.count
             ? (void *)(variables.items[index].low + address % (1U << OFFSET_BITS))
             : NULL;
}

struct saved_shared {
  struct saved_shared *next;
  const shared_variable *of;
  char values[];
};

// A later launch may have run in between, so this is every variable that the kernel can have used.
struct saved_shared *shared_save(void) {
  struct saved_shared *saved = NULL;
  for (size_t i = 0; i < variables.count; i++) {
    const shared_variable *each = variables.items[i].variable;
    if (each->used_in < gpu_now.kernel->number) continue;
    struct saved_shared *added = sim_zeroed(1, sizeof *added + each->bytes);
    *added = (struct saved_shared){saved, each};
    memcpy(added->values, (const void *)each->start, each->bytes);
    saved = added;
  }
  return saved;
}

void shared_restore(struct saved_shared *saved) {
  for (struct saved_shared *next; saved; saved = next) {
    memcpy((void *)saved->of->start, saved->values, saved->of->bytes);
    next = saved->next;
    free(saved);
  }
}

// Accesses ----------------------------------------------------------------------------------------

// A block that was parked has lost its cells, and anything may have been written.
static bool has_written(const shared_variable *in, size_t offset, size_t bytes) {
  bool any = gpu_now.block->was_parked;
  for (size_t at = offset; in->cells.chunks && at < offset + bytes; at += 1U << in->cells.shift)
    any |= shadow_has_changed(&in->cells, at >> in->cells.shift);
  return any;
}

bool shared_is_all_written(shared_variable *in) {
  if (in->looked_at == gpu_now.barrier) return in->is_all_written;
  const size_t cells = in->bytes >> in->cells.shift;
  size_t cell = 0;
  while (cell + CHUNK_CELLS <= cells && in->cells.chunks[cell / CHUNK_CELLS].changed == UINT16_MAX)
    cell += CHUNK_CELLS;
  while (cell < cells && shadow_has_changed(&in->cells, cell)) cell++;
  in->looked_at = gpu_now.barrier;
  return in->is_all_written = cell == cells;
}

static void see(shared_variable *in, race_access made, bool needs_value) {
  const memory_access access = made.access;
  made.in = &in->cells;
  made.offset = access.address - in->start;
  assert(made.offset + access.bytes <= in->bytes);
  in->used_in = MAX(in->used_in, gpu_now.kernel->number);
  site_of(access)->shared_bytes += access.bytes;
  if (!sim_get_settings()->checks || site_of(access)->facts.flags & UMSIM_SITE_WAITS) return;
  const bool is_written = has_written(in, made.offset, access.bytes);
  made.changes = made.use == RACE_WRITE && (!is_written || race_store_differs(&made));
  race_see(&made);
  if (is_written || !needs_value || unwritten_read.in) return;
  unwritten_read.in = in;
  unwritten_read.access = access;
  unwritten_read.rank = gpu_now.thread->rank;
}

void shared_arm(access_site *site, size_t bytes) {
  const bool checks = sim_get_settings()->checks;
  site_arm(site, bytes, checks ? PATH_SHARED_CHECKED : PATH_SHARED);
  site->shadow = checks ? &site->last.shared->cells : NULL;
}

void shared_access(shared_variable *in, memory_access access) {
  access_site *site = site_of(access);
  const race_access made = {access_stores(access.kind) ? RACE_WRITE : RACE_READ, .access = access,
                            .stored = gpu_now.thread->stored};
  see(in, made,
      access.kind == ACCESS_READ &&
          !(site->facts.flags & (UMSIM_SITE_COPIES | UMSIM_SITE_KEEPS | UMSIM_SITE_IN_CUB)));
  if (sample_wants_shared()) sample_shared(access, access.address - in->start, false);
  if (!access_communicates(access.kind) && !sample_wants_shared()) shared_arm(site, access.bytes);
}

void shared_atomic(shared_variable *in, memory_access access, umsim_atomic_role role) {
  see(in, (race_access){RACE_UPDATE, .access = access, .narrows = role > UMSIM_SUMS},
      role != UMSIM_EXCHANGES);
  if (sample_wants_shared()) sample_shared(access, access.address - in->start, role == UMSIM_SUMS);
}

// Messages ----------------------------------------------------------------------------------------

um_text describe_shared(const shared_variable *in) {
  return in->name ? um_text_of("shared memory '%s'", in->name)
                  : um_text_of("dynamic shared memory");
}

void note_shared(report *draft, const shared_variable *in) {
  if (in->where.file)
    report_note(draft, in->where, "'%s', %zu bytes, is declared here", in->name, in->bytes);
  note_launch(draft, (address_range){0, 0});
}

static um_text describe_access(const shared_variable *in, memory_access access, unsigned rank) {
  return um_text_of("%s %s %s at offset %td", describe_thread(rank, gpu_now.block->index).text,
                    access_verb(access.kind), describe_shared(in).text,
                    (ptrdiff_t)(access.address - in->start));
}

static void report_skipped_barrier(place skipped) {
  report draft;
  report_open(
      &draft, RECORD_NOTE, skipped,
      "some threads of that block never reach this barrier, so it does not order their accesses");
  report_fix(&draft, "move __syncthreads() out of the branch, so that all threads reach it");
  report_emit(&draft);
}

static void report_unwritten(place skipped) {
  if (!is_first_at(__func__, unwritten_read.access.code)) return;
  const um_text read =
      describe_access(unwritten_read.in, unwritten_read.access, unwritten_read.rank);
  const place where = place_of_site(site_of(unwritten_read.access));
  report draft;
  if (skipped.file) {
    report_open(&draft, RECORD_ERROR, skipped,
                "some threads never reach this barrier, and leave shared memory unwritten that "
                "others read");
    report_note(&draft, where, "%s here", read.text);
  } else {
    report_open(&draft, RECORD_ERROR, where, "%s, which no thread of its block has written",
                read.text);
  }
  note_shared(&draft, unwritten_read.in);
  report_fix(&draft,
             "let every thread store its element, 0 if it is beyond the data, and then reach "
             "__syncthreads() outside any bounds check");
  debug_note_way_to(&draft, where, &gpu_now.block->index, unwritten_read.rank);
  debug_note_way_to_barrier(&draft, skipped);
  report_emit(&draft);
}

void shared_leave_block(void) {
  const place skipped = place_at(gpu_now.block->skipped_barrier);
  const bool raced = conflicts_end_block();
  if (unwritten_read.in && !raced) report_unwritten(skipped);
  if (raced && skipped.file) report_skipped_barrier(skipped);
  if (!raced && !unwritten_read.in && gpu_now.block->avoided_barrier)
    report_avoided_barrier(gpu_now.block->avoided_barrier);
  unwritten_read.in = NULL;
}

void report_beyond_shared(const shared_variable *in, memory_access access) {
  if (!is_first_at(__func__, access.code)) return;
  report draft;
  report_open(&draft, RECORD_ERROR, place_of_running(access.code),
              "out of bounds: %s, but it has %zu bytes",
              describe_access(in, access, gpu_now.thread->rank).text, in->bytes);
  note_shared(&draft, in);
  report_fix(&draft, in->name ? "make the array as large as the block, or check the index"
                              : "give its size in bytes as the third value in <<<>>>");
  report_access(&draft, access.address, ACCESS_GOES_ON);
}
