// Linked into a simulated program, this writes down every visit that its kernels hand to the model,
// which no output of the simulator shows in full. It also tells how many blocks ran in lockstep.
#include <inttypes.h>
#include <stdio.h>

#include "sim/order/work.h"

extern uint64_t blocks_in_lockstep __asm__("umsim.lockstep_blocks");
void submit(work *submitted, model_request request) __asm__("__real_umsim.work_submit");
void print_and_submit(work *submitted, model_request request) __asm__("__wrap_umsim.work_submit");

static void print_visits(const kernel_turn *turn) {
  FILE *visits = fopen("visits", "a"), *blocks = fopen("blocks", "w");
  for (size_t i = 0; i < turn->visits.count; i++) {
    const page_visit *each = &turn->visits.items[i];
    fprintf(visits,
            "%" PRIu64 "..%" PRIu64 " x%" PRIu64 " by %" PRIu64 " at %" PRIu64 ", %" PRIu64
            " bytes\n",
            each->first_step, each->last_step, each->times, each->block, (uint64_t)each->address,
            each->bytes);
  }
  fprintf(blocks, "%" PRIu64 "\n", blocks_in_lockstep);
  fclose(visits);
  fclose(blocks);
}

void print_and_submit(work *submitted, model_request request) {
  if (request.kind == REQUEST_KERNEL) print_visits(request.turn);
  submit(submitted, request);
}
