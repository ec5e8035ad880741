// A GPU thread's own clock, and its sleep.
#include <umsim/abi.h>

#include "sim/base/mode.h"
#include "sim/base/support.h"
#include "sim/gpu/block.h"
#include "sim/gpu/kernel.h"
#include "sim/gpu/thread_mistakes.h"

static void pass_time(double seconds) {
  partner_gives_up();
  gpu_now.thread->slept += seconds;
  gpu_now.kernel->turn->usage.longest_sleep =
      MAX(gpu_now.kernel->turn->usage.longest_sleep, gpu_now.thread->slept);
}

// Each reading takes a hundredth of the time so far, so that a loop that waits on it soon ends.
long long umsim_clock64(umsim_site *site) {
  ENTER_SIMULATOR;
  require_kernel(outer_mode, site);
  const kernel_costs *cost = &sim_get_settings()->machine->costs.kernel;
  const uint64_t steps =
      gpu_now.steps.step - MIN(gpu_now.steps.step, gpu_now.kernel->turn->first_step);
  pass_time(MAX(cost->l1_step, gpu_now.thread->slept / 100));
  const double seconds = work_settle_start(gpu_now.kernel->work) + gpu_now.thread->slept +
                         (double)steps * (cost->l1_step + cost->l2_step);
  return (long long)(seconds * sim_get_settings()->machine->clock_khz * 1e3);
}

void umsim_nanosleep(umsim_site *site, unsigned nanoseconds) {
  ENTER_SIMULATOR;
  require_kernel(outer_mode, site);
  pass_time(nanoseconds * 1e-9);
}
