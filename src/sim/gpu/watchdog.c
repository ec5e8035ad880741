#include "sim/gpu/watchdog.h"

#include <pthread.h>
#include <sys/time.h>

#include "sim/base/mode.h"
#include "sim/base/support.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/progress.h"
#include "sim/order/thread.h"
#include "sim/report/accessor.h"

static sig_atomic_t most_ticks;

static _Noreturn void stop_endless_kernel(void) {
  current_mode = MODE_SIMULATOR;
  report draft;
  report_open(
      &draft, RECORD_ERROR, place_of_running(NULL),
      "kernel '%s' seems never to end: none of its threads has finished in %g s, and %s is here",
      gpu_now.kernel->launch.name, sim_get_settings()->kernel_seconds, describe_accessor().text);
  note_launch(&draft, (address_range){0, 0});
  report_fix(&draft,
             "check the loop's condition; if it only needs more time, raise UMLAB_KERNEL_SECONDS");
  report_stop(&draft);
}

static void stop_if_endless(void) {
  if (gpu_now.idle_ticks > most_ticks) stop_endless_kernel();
}

bool watchdog_is_uneasy(void) {
  return gpu_now.idle_ticks > most_ticks / 4;
}

void watchdog_check(void) {
  stop_if_endless();
  progress_show(gpu_now.kernel);
}

// Any thread may get the signal, and only the one that runs the kernel can tell where that is.
static void tick(int number) {
  if (!gpu_now.kernel) return;
  if (!thread_is_current()) {
    pthread_kill(this_thread->handle, number);
    return;
  }
  gpu_now.idle_ticks++;
  gpu_now.kernel->ticks++;
  if (current_mode == MODE_KERNEL) stop_if_endless();
}

void watchdog_start(void) {
  if (most_ticks) return;
  most_ticks = (sig_atomic_t)MIN(sim_get_settings()->kernel_seconds * TICKS_PER_SECOND + 1, 1e9);
  const struct timeval period = {0, 1000000 / TICKS_PER_SECOND};
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART | SA_ONSTACK},
            NULL);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}
