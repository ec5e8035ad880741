// Once a kernel has shown itself to be long and plain, the process copies itself, and each copy
// runs a later stretch of the blocks in memory of its own:
//
//   this process   0 1 2 3 | 4 ......... 545 | takes the partner's findings | any further blocks
//   a partner              | 546 ...... 1088 | hands them back
//
// That is a bet that the stretches have nothing to do with each other. If a partner meets anything
// out of the ordinary, or its findings clash with ours, we drop them and run its blocks ourselves.
// So the outcome is that of one core, and only the time differs.
#define _GNU_SOURCE
#include "sim/gpu/partners/partners.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/plain/workers.h"
#include "sim/base/mode.h"
#include "sim/gpu/partners/findings.h"
#include "sim/gpu/sample.h"
#include "sim/report/debugger.h"

enum { MOST_PARTNERS = 15, FIRST_LOOK = 4, MOST_STORED_BYTES = 64 << 20 };

// What a stretch must outweigh, several times over: a copy of the process, and of what is stored.
static const double LEAST_SECONDS = 0.01, SECONDS_A_KIB_HELD = 2e-7, SECONDS_A_BYTE_STORED = 8e-9;

// Of that cost. A few slow blocks must not be taken for the pace of a great many.
static const double SHORTEST_LOOK = 1.0 / 32;

typedef struct {
  double seconds, seconds_a_block;
} look;

typedef struct {
  uint64_t first, end;
  uint64_t wave_step, latest_step;  // as it has guessed them to be before its first block
  pid_t process;
  int pipe;
} partner;

static ARRAY_OF(partner) partners;  // by their blocks
static struct {
  uint64_t block;
  double seconds;
} last_look;
static const umsim_kernel *lost_on;  // the last kernel on which the bet was lost

// Tests set this, to have partners however short a kernel is.
static uint64_t forced_partners(void) {
  static long count = -1;
  const char *text = count < 0 ? getenv("UMSIM_PARTNERS") : NULL;
  if (count < 0) count = text ? strtol(text, NULL, 10) : 0;
  return (uint64_t)count;
}

// The partner -------------------------------------------------------------------------------------

static _Noreturn void work_as(const partner *self, kernel *k, work_state (*run_next)(kernel *k)) {
  const sigset_t requests = um_stop_requests();
  sigprocmask(SIG_BLOCK, &requests, NULL);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  is_partner = true;
  k->started_blocks = self->first;
  k->wave_step = self->wave_step, k->latest_step = self->latest_step;
  k->ticks = 0;
  findings_begin();
  while (k->started_blocks < self->end)
    if (run_next(k) != WORK_DONE || k->has_signalled) partner_gives_up();
  const findings found = findings_gather(k);
  for (size_t sent = 0; sent < found.count;) {
    const long bytes = syscall(SYS_write, self->pipe, found.items + sent, found.count - sent);
    if (bytes < 0) partner_gives_up();
    sent += (size_t)bytes;
  }
  _exit(0);
}

// The bare system call runs none of the program's handlers for a fork, and sends it no signal.
static bool start(partner made, kernel *k, work_state (*run_next)(kernel *k)) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  made.process = (pid_t)syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
  made.pipe = ends[made.process == 0];
  close(ends[made.process != 0]);
  if (made.process == 0) work_as(&made, k, run_next);
  if (made.process > 0) *ARRAY_APPEND(partners) = made;
  if (made.process < 0) close(made.pipe);
  return made.process > 0;
}

// Starting ----------------------------------------------------------------------------------------

// The blocks in each of that many stretches, or 0 if they would not pay.
static uint64_t stretch_blocks(const kernel *k, uint64_t stretches, look last) {
  const uint64_t next = k->started_blocks, sampled = sample_next_block(next);
  const double stored = (double)findings_stored_bytes() / (double)next;
  uint64_t blocks =
      MIN((k->blocks - next) / stretches, (uint64_t)(MOST_STORED_BYTES / (stored + 1)));
  if (sampled >= next + blocks) blocks = MIN(blocks, (sampled - next) / stretches);
  struct rusage held;
  getrusage(RUSAGE_SELF, &held);
  const double cost = LEAST_SECONDS + (double)held.ru_maxrss * SECONDS_A_KIB_HELD +
                      (double)blocks * stored * SECONDS_A_BYTE_STORED;
  const bool pays =
      (double)blocks * last.seconds_a_block > cost && last.seconds > cost * SHORTEST_LOOK;
  return forced_partners() || pays ? blocks : 0;
}

// Every wave is taken to be as long as this one has been so far.
static void start_all(kernel *k, look last, work_state (*run_next)(kernel *k)) {
  if (k->parked.count > 0 || k->has_signalled || k->launch.kernel == lost_on ||
      k->launch.kernel->uses & (UMSIM_USES_PRINTF | UMSIM_USES_HEAP) || !findings_are_possible())
    return;
  const uint64_t count =
      MIN(forced_partners() ? forced_partners() : um_core_count() - 1, MOST_PARTNERS);
  const uint64_t blocks = count ? stretch_blocks(k, count + 1, last) : 0;
  if (blocks == 0 || debugger_attached()) return;
  const uint64_t wave_steps = k->latest_step - k->wave_step + 1, next = k->started_blocks;
  for (uint64_t first = next + blocks; first <= next + count * blocks; first += blocks) {
    const uint64_t later =
        ((first - 1) / k->resident_blocks - (next - 1) / k->resident_blocks) * wave_steps;
    if (!start((partner){first, first + blocks, k->wave_step + later, k->latest_step + later, 0, 0},
               k, run_next))
      return;
  }
}

// Block 0 is sampled, and slow. After that, it looks again whenever a quarter more have been run.
static void consider(kernel *k, work_state (*run_next)(kernel *k)) {
  const uint64_t next = k->started_blocks;
  if (next == 0 || k->blocks < 2 * FIRST_LOOK) return;
  if (next > 1 && next < MAX(last_look.block + last_look.block / 4 + 1, FIRST_LOOK)) return;
  const double now = sim_real_seconds(), seconds = now - last_look.seconds;
  const double seconds_a_block = seconds / (double)(next - last_look.block);
  last_look.block = next, last_look.seconds = now;
  if (next > 1 &&
      (forced_partners() || seconds_a_block * (double)(k->blocks - next) > LEAST_SECONDS))
    start_all(k, (look){seconds, seconds_a_block}, run_next);
}

// Ending ------------------------------------------------------------------------------------------

// A partner that takes far longer than we did may never end, which only we would report.
static bool receive(const partner *from, findings *found) {
  const double patience = 1 + 3 * (sim_real_seconds() - last_look.seconds);
  for (;;) {
    const int ready =
        poll(&(struct pollfd){from->pipe, POLLIN, 0}, 1, (int)MIN(patience * 1000, 1e9));
    if (ready < 0 && errno == EINTR) continue;
    if (ready <= 0) return false;
    if (found->count == found->capacity)
      found->items = sim_resized(found->items, found->capacity = 2 * found->capacity + (1 << 16));
    const long bytes =
        syscall(SYS_read, from->pipe, found->items + found->count, found->capacity - found->count);
    if (bytes <= 0) return bytes == 0;
    found->count += (size_t)bytes;
  }
}

// Returns whether it had ended well.
static bool end_first(bool by_force) {
  const partner first = partners.items[0];
  int status = -1;
  ARRAY_REMOVE(partners, 0);
  if (by_force) kill(first.process, SIGKILL);
  close(first.pipe);
  while (syscall(SYS_wait4, first.process, &status, __WCLONE, NULL) < 0 && errno == EINTR) continue;
  return status == 0;
}

void partners_dismiss(void) {
  while (partners.count > 0) end_first(true);
}

static bool take_over(kernel *k) {
  const partner first = partners.items[0];
  findings found = {0};
  const bool is_whole = first.wave_step == k->wave_step && first.latest_step == k->latest_step &&
                        k->parked.count == 0 && !k->has_signalled && receive(&first, &found);
  const bool is_taken = end_first(!is_whole) && is_whole && findings_take(&found, k);
  free(found.items);
  if (!is_taken) return false;
  k->started_blocks = last_look.block = first.end;
  k->finished_blocks += first.end - first.first;
  k->turn->usage.blocks += first.end - first.first;
  return true;
}

bool partners_see_to(kernel *k, work_state (*run_next)(kernel *k)) {
  while (partners.count > 0 && partners.items[0].first == k->started_blocks) {
    if (!take_over(k)) {
      lost_on = k->launch.kernel;
      partners_dismiss();
    }
    if (partners.count == 0) last_look.seconds = sim_real_seconds();
  }
  if (partners.count == 0 && k->started_blocks < k->blocks) consider(k, run_next);
  return k->started_blocks < k->blocks;
}
