#define _GNU_SOURCE
#include "sim/memory/allocation.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <umlab/sizes.h>

#include "sim/base/machine/machine.h"
#include "sim/memory/alias.h"
#include "sim/memory/footprint.h"
#include "sim/memory/fresh_managed.h"
#include "sim/memory/guard.h"
#include "sim/memory/managed.h"
#include "sim/memory/naming.h"
#include "sim/memory/needless_copy.h"
#include "sim/memory/touches.h"
#include "sim/memory/written.h"
#include "sim/order/thread.h"
#include "sim/report/accessor.h"

enum { ALIGNMENT = 256, LARGE_BYTES = 64 << 10, MOST_FREED = 4096, MOST_FREED_BYTES = 256 << 20 };

static ARRAY_OF(allocation *) by_address;
static ARRAY_OF(allocation *) freed_in_order;
static size_t live_bytes, freed_bytes;

static size_t index_from(uintptr_t address) {
  size_t low = 0, high = by_address.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (by_address.items[middle]->high <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

allocation *allocation_from(uintptr_t address) {
  size_t index = index_from(address);
  return index < by_address.count ? by_address.items[index] : NULL;
}

allocation *allocation_around(uintptr_t address) {
  allocation *next = allocation_from(address);
  return next && next->low <= address ? next : NULL;
}

allocation *allocation_live_at(const void *pointer) {
  allocation *found = allocation_around((uintptr_t)pointer);
  return found && !found->freed && allocation_holds(found, (uintptr_t)pointer, 1) ? found : NULL;
}

address_range allocation_gap(uintptr_t address) {
  size_t index = index_from(address);
  return (address_range){index > 0 ? by_address.items[index - 1]->high : 0,
                         index < by_address.count ? by_address.items[index]->low : UINTPTR_MAX};
}

static void unregister(allocation *gone) {
  size_t index = index_from(gone->low);
  ARRAY_REMOVE(by_address, index);
  guard_give_up(gone);
  if (gone->has_own_pages)
    munmap(gone->backing, gone->high - gone->low);
  else
    free(gone->backing);
  touches_free(gone);
  footprint_forget_all(gone);
  free(gone->host_access);
  free(gone->pitched);
  free(gone->wasted_prefetch);
  free(gone);
}

static void forget_oldest_freed(void) {
  allocation *oldest = freed_in_order.items[0];
  ARRAY_REMOVE(freed_in_order, 0);
  freed_bytes -= oldest->bytes;
  unregister(oldest);
}

static bool provide_memory(allocation *wanted) {
  const bool large = wanted->has_own_pages = wanted->bytes >= LARGE_BYTES || guard_wants(wanted);
  size_t margin = large ? LARGE_BYTES : ALIGNMENT + MIN(wanted->bytes, 1024);
  size_t total = wanted->bytes + 2 * margin + ALIGNMENT;
  void *memory = large ? sim_try_map(total) : calloc(total, 1);
  if (!memory) return false;
  wanted->backing = memory;
  wanted->low = (uintptr_t)memory;
  wanted->high = wanted->low + total;
  wanted->start = ROUND_UP(wanted->low + margin, ALIGNMENT);
  return true;
}

static _Noreturn void stop_beyond_host(const allocation *wanted, bool over_limit) {
  report draft;
  report_open(&draft, RECORD_ERROR, wanted->where,
              "this computer cannot hold another %s of simulated memory, with %s in use",
              um_format_bytes(wanted->bytes).text, um_format_bytes(live_bytes).text);
  if (over_limit)
    report_fix(&draft, "use a smaller size, or raise the limit of %s with UMLAB_HOST_MEMORY",
               um_format_bytes(sim_get_settings()->host_memory).text);
  else
    report_fix(&draft, "use a smaller size, or raise the system's limit (see `ulimit -v`)");
  report_stop(&draft);
}

// A running kernel may still refer to what it freed, so only the host's calls forget any.
static void provide_or_stop(allocation *wanted) {
  if (wanted->bytes > sim_get_settings()->host_memory - live_bytes) stop_beyond_host(wanted, true);
  const bool may_forget = !accessor_is_kernel();
  while (may_forget && (freed_in_order.count > MOST_FREED ||
                        (freed_in_order.count > 4 && freed_bytes > MOST_FREED_BYTES)))
    forget_oldest_freed();
  while (!provide_memory(wanted)) {
    if (!may_forget || freed_in_order.count == 0) stop_beyond_host(wanted, false);
    forget_oldest_freed();
  }
  live_bytes += wanted->bytes;
}

allocation *allocation_add(allocation wanted) {
  static uint64_t added_so_far;
  wanted.serial = added_so_far++;
  wanted.known_as = naming_choose(&wanted);
  wanted.low = wanted.start;
  wanted.high = allocation_end(&wanted);
  if (!wanted.start) provide_or_stop(&wanted);
  // Only what HMM adopted by guesswork can be in the way.
  for (allocation *old; (old = allocation_from(wanted.low)) && old->low < wanted.high;)
    allocation_free(old, wanted.where);

  allocation *added = sim_duplicate(&wanted, sizeof wanted);
  size_t index = index_from(added->low);
  *ARRAY_INSERT(by_address, index) = added;
  guard_begin(added);
  if (added->kind == MEMORY_DEVICE && !allocation_is_variable(added)) written_start(added);
  thread_expire_clearances();
  return added;
}

void allocation_free(allocation *freed, place where) {
  freed->freed = true;
  freed->freed_where = where;
  alias_end(freed);
  if (!accessor_is_kernel()) touches_free(freed);  // a kernel needs them until its turn ends
  managed_release(freed, where);
  written_mark_all(freed);
  fresh_managed_end(freed);
  if (freed->backing) needless_copy_see_end((address_range){freed->start, allocation_end(freed)});
  footprint_forget_all(freed);
  thread_expire_clearances();
  if (!freed->backing) {
    unregister(freed);
    return;
  }
  if (freed->has_own_pages) madvise(freed->backing, freed->high - freed->low, MADV_DONTNEED);
  live_bytes -= freed->bytes;
  freed_bytes += freed->bytes;
  *ARRAY_APPEND(freed_in_order) = freed;
}
