// The full forms of the hooks that see a program's loads, stores and atomics.
#include "sim/entry/hooks/access.h"

#include "sim/base/mode.h"
#include "sim/base/source/objects.h"
#include "sim/entry/hooks/inlined.h"
#include "sim/gpu/access.h"
#include "sim/gpu/host_pointers.h"
#include "sim/gpu/polling.h"
#include "sim/gpu/thread_mistakes.h"
#include "sim/memory/guard.h"
#include "sim/memory/memory_mistakes.h"
#include "sim/memory/unwritten_copy.h"
#include "sim/report/debugger.h"

// The GPU -----------------------------------------------------------------------------------------

// `stored` is NULL for a load.
SIM_INLINE bool see_quickly(access_site *site, uintptr_t address, size_t bytes,
                            const void *stored) {
  const size_t offset = address - site->start;
  if (element_at(offset, bytes) >= site->elements) return false;
  if (site->path == PATH_SHARED_CHECKED && !shared_check_quickly(site, offset, bytes, stored))
    return false;
  if (site->path >= PATH_SHARED) site->shared_bytes += bytes;
  if (site->path == PATH_NOTHING || site->path >= PATH_SHARED) return true;
  if (!global_make_usual(site, offset, stored) ||
      (site->path == PATH_GLOBAL_CHECKED && !global_check_quickly(site, offset, bytes, stored)))
    return false;
  global_count_usual(site, offset, bytes, stored);
  return true;
}

void umsim_gpu_access(umsim_site *site, const void *address, size_t bytes, access_kind kind,
                      size_t alignment, const void *stored) {
  const memory_access access = {(uintptr_t)address, bytes, kind, site};
  require_kernel(current_mode, site);
  if (bytes == 0 || is_on_own_stack(access.address)) return;
  current_mode = MODE_SIMULATOR;
  gpu_now.thread->stored = stored;
  if (access.address & (alignment - 1))
    stop_at_misalignment((memory_access){access.address, alignment, kind, site});
  else if (access_communicates(kind))
    polling_volatile(access);
  else
    kernel_access(access);
  current_mode = MODE_KERNEL;
  debugger_arm_trap();
}

// One pair for each size, so that the compiler can fold the size away.
#define CHECKED_HOOKS(bytes)                                                           \
  void umsim_load_##bytes(access_site *site, const void *address, size_t alignment) {  \
    if (!see_quickly(site, (uintptr_t)address, bytes, NULL))                           \
      umsim_gpu_access(&site->facts, address, bytes, ACCESS_READ, alignment, NULL);    \
  }                                                                                    \
  void umsim_store_##bytes(access_site *site, const void *address, size_t alignment,   \
                           const void *stored) {                                       \
    if (!stored) __builtin_unreachable();                                              \
    if (!see_quickly(site, (uintptr_t)address, bytes, stored))                         \
      umsim_gpu_access(&site->facts, address, bytes, ACCESS_WRITE, alignment, stored); \
  }
FOR_EACH_USUAL_SIZE(CHECKED_HOOKS)

// One thread runs at a time, so once the access has been seen, plain code is atomic.
uint64_t umsim_atomic_begin(umsim_site *site, const volatile void *address, size_t bytes,
                            umsim_scope scope, umsim_atomic_role role) {
  const memory_access access = {(uintptr_t)address, bytes,
                                role == UMSIM_EXCHANGES ? ACCESS_SIGNAL : ACCESS_UPDATE, site};
  require_kernel(current_mode, site);
  current_mode = MODE_SIMULATOR;
  if (access.address % bytes != 0)
    stop_at_misalignment(access);
  else
    polling_atomic(access, scope, role);
  current_mode = MODE_KERNEL;
  debugger_arm_trap();
  switch (bytes) {
    case 1: return *(const volatile uint8_t *)address;
    case 2: return *(const volatile uint16_t *)address;
    case 4: return *(const volatile uint32_t *)address;
    default: return *(const volatile uint64_t *)address;
  }
}

void umsim_check_callee(umsim_site *site, const void *code) {
  if (code == ((access_site *)site)->last_callee && code) return;
  ENTER_SIMULATOR;
  if (!objects_have_gpu_function(code)) stop_at_host_function(site, code);
  ((access_site *)site)->last_callee = code;
}

// The host ----------------------------------------------------------------------------------------

void see_range(const volatile void *address, size_t bytes, access_kind kind, const void *code) {
  if (bytes == 0 || !thread_runs_host_code()) return;
  current_mode = MODE_SIMULATOR;
  host_access((memory_access){(uintptr_t)address, bytes, kind, code});
  current_mode = MODE_HOST;
  debugger_arm_trap();
}

// Only a text that can be reached can be measured.
void see_text(const char *text, size_t most, const void *code) {
  if (!text || most == 0 || !thread_runs_host_code()) return;
  see_range(text, 1, ACCESS_READ, code);
  see_range(text, strnlen(text, most - 1) + 1, ACCESS_READ, code);
}

void lend_range(const void *address, size_t bytes) {
  if (!thread_runs_host_code()) return;
  ENTER_SIMULATOR;
  guard_lend((uintptr_t)address, bytes);
}

void umsim_host_access(host_slot *slot, const void *address, size_t bytes, unsigned lanes,
                       access_kind kind) {
  const memory_access access = {(uintptr_t)address, bytes, kind, CALLER};
  const bool is_plain = !access_communicates(kind);
  if (access.address - slot->start < slot->room || !thread_runs_host_code()) return;
  const address_range range = is_plain ? host_cleared_around(access) : (address_range){0, 0};
  if (range_holds(range, access.address, bytes))
    slot_fill(slot, range, bytes);
  else
    for (size_t done = 0; done < bytes; done += bytes / lanes)
      see_range((const char *)address + done, bytes / lanes, kind, CALLER);
}

void umsim_host_array(const void *start, size_t bytes) {
  unwritten_copy_see_array((uintptr_t)start, bytes);
}

void umsim_host_take_turns(void) {
  if (!thread_runs_host_code()) return;
  ENTER_SIMULATOR;
  thread_take_turns();
}
