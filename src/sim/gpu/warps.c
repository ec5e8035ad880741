// Each lane leaves its request on its own stack and waits. The last of the mask to come answers
// all.
#include "sim/gpu/warps.h"

#include "sim/base/mode.h"
#include "sim/gpu/lanes.h"
#include "sim/gpu/races/stamps.h"
#include "sim/gpu/steps.h"
#include "sim/gpu/thread_mistakes.h"

typedef struct meeting {
  umsim_exchange_kind kind;
  const umsim_site *site;
  uint32_t mask;  // 0 for __activemask, which waits until no more lanes can come
  uint64_t bits;
  unsigned source;  // of a shuffle
  uint64_t answer;
} meeting;

static meeting *meeting_of(const block *b, unsigned warp, unsigned lane) {
  return b->threads[warp * SIM_WARP_SIZE + lane]->waits_at;
}

// A shuffle from a lane outside its mask gives an undefined value. Correct programs ask for one all
// the time, and leave it unused, or in lanes whose result nobody wants. So the lane gets a value
// that spoils any sum or maximum, and it is a mistake only once that reaches the first lane, where
// a reduction ends; or at once, if all lanes ask the same absent one.
static const uint64_t STRAY_BITS = 0x7f7f7f7f7f7f7f7fU, LARGEST_FLOAT_BITS = 0x7f7fffff;

static bool looks_stray(uint64_t bits) {
  const uint64_t top = bits >> 32 ? bits >> 48 : bits >> 16;
  return top == 0x7f7f && bits != LARGEST_FLOAT_BITS;
}

static void follow_strays(block *b, unsigned warp, uint32_t lanes) {
  const meeting *first = meeting_of(b, warp, lowest_lane(lanes));
  if (first->kind != UMSIM_SHUFFLE) return;
  uint32_t *spoilt = &b->meetings.spoilt[warp], reached = 0;
  bool all_ask_one = lanes & (lanes - 1);
  FOR_EACH_LANE(lane, lanes) {
    meeting *asked = meeting_of(b, warp, lane);
    const unsigned source = asked->source % SIM_WARP_SIZE;
    if (!(asked->mask >> source & 1)) asked->answer = STRAY_BITS;
    const bool is_stray =
        !(asked->mask >> source & 1) || (*spoilt >> source & 1 && looks_stray(asked->answer));
    reached |= (uint32_t)is_stray << lane;
    all_ask_one &= asked->source == first->source;
  }
  const bool is_absent = !(first->mask >> first->source % SIM_WARP_SIZE & 1);
  if (reached >> lowest_lane(lanes) & 1 && (all_ask_one || !is_absent))
    report_stray_lane(first->site, first->mask);
  *spoilt |= reached;
}

static int64_t combined(umsim_exchange_kind kind, int64_t a, int64_t b) {
  switch (kind) {
    case UMSIM_REDUCE_ADD: return a + b;
    case UMSIM_REDUCE_MIN: return MIN(a, b);
    case UMSIM_REDUCE_MAX: return MAX(a, b);
    case UMSIM_REDUCE_AND: return a & b;
    case UMSIM_REDUCE_OR: return a | b;
    default: return a ^ b;
  }
}

static uint32_t lanes_with(uint64_t wanted, const uint64_t *bits) {
  uint32_t found = 0;
  for (unsigned lane = SIM_WARP_SIZE; lane-- > 0;) found = 2 * found + (bits[lane] == wanted);
  return found;
}

static uint64_t common_answer(umsim_exchange_kind kind, uint32_t lanes, const uint64_t *bits) {
  if (kind == UMSIM_BALLOT) return lanes & ~lanes_with(0, bits);
  int64_t answer = (int64_t)bits[lowest_lane(lanes)];
  FOR_EACH_LANE(lane, lanes & (lanes - 1)) answer = combined(kind, answer, (int64_t)bits[lane]);
  return (uint64_t)answer;
}

void warps_answer(umsim_exchange_kind kind, uint32_t lanes, const uint64_t *bits,
                  const uint32_t *sources, uint64_t *answers) {
  if (kind == UMSIM_SHUFFLE) {
    for (size_t lane = 0; lane < SIM_WARP_SIZE; lane++)
      answers[lane] = bits[sources[lane] % SIM_WARP_SIZE];
  } else if (kind == UMSIM_MATCH) {
    FOR_EACH_LANE(lane, lanes) answers[lane] = lanes & lanes_with(bits[lane], bits);
  } else {
    const uint64_t common = common_answer(kind, lanes, bits);
    for (size_t lane = 0; lane < SIM_WARP_SIZE; lane++) answers[lane] = common;
  }
}

static void complete_exchange(block *b, unsigned warp, uint32_t lanes) {
  uint64_t bits[SIM_WARP_SIZE] = {0}, answers[SIM_WARP_SIZE], tick = stamps_next_tick(), heard = 0;
  uint32_t sources[SIM_WARP_SIZE] = {0};
  FOR_EACH_LANE(lane, lanes) {
    bits[lane] = meeting_of(b, warp, lane)->bits;
    sources[lane] = meeting_of(b, warp, lane)->source;
    heard = MAX(heard, b->threads[warp * SIM_WARP_SIZE + lane]->heard);
  }
  umsim_exchange_kind answered = meeting_of(b, warp, lowest_lane(lanes))->kind;
  warps_answer(answered, lanes, bits, sources, answers);
  FOR_EACH_LANE(lane, lanes) {
    meeting *asked = meeting_of(b, warp, lane);
    if (asked->kind != answered)
      warps_answer(answered = asked->kind, lanes, bits, sources, answers);
    asked->answer = answers[lane];
    b->threads[warp * SIM_WARP_SIZE + lane]->warp_tick = tick;
    b->threads[warp * SIM_WARP_SIZE + lane]->heard = heard;
    b->meetings.exchange_count--;
  }
  follow_strays(b, warp, lanes);
  block_wake(warp, lanes);
  b->meetings.at_exchange[warp] &= ~lanes;
}

// Completes the exchange in which `lane` waits, if all its lanes have come.
static void try_exchange(block *b, unsigned warp, unsigned lane) {
  const uint32_t live = b->live_lanes[warp], lanes = meeting_of(b, warp, lane)->mask & live;
  if (!lanes || lanes & ~b->meetings.at_exchange[warp]) return;
  FOR_EACH_LANE(other, lanes) {
    if ((meeting_of(b, warp, other)->mask & live) != lanes) return;
  }
  complete_exchange(b, warp, lanes);
}

static uint64_t exchange(meeting asked, bool has_mask) {
  ENTER_SIMULATOR;
  require_kernel(outer_mode, asked.site);
  block *b = gpu_now.block;
  gpu_thread *self = b->threads[gpu_now.thread->rank] = gpu_now.thread;
  const unsigned warp = self->rank / SIM_WARP_SIZE, lane = self->rank % SIM_WARP_SIZE;
  if (has_mask && !(asked.mask >> lane & 1)) {
    report_lane_not_in_mask(asked.site, lane, asked.mask);
    asked.mask = 1U << lane;
  }
  steps_await_loads(&gpu_now.steps);
  self->waits_at = &asked;
  b->meetings.at_exchange[warp] |= 1U << lane;
  b->meetings.exchange_count++;
  try_exchange(b, warp, lane);
  block_suspend();
  self->waits_at = NULL;
  return asked.answer;
}

uint64_t umsim_exchange(umsim_site *site, umsim_exchange_kind kind, unsigned mask, uint64_t bits,
                        unsigned source) {
  return exchange((meeting){kind, site, mask, bits, .source = source}, true);
}

unsigned umsim_active_mask(umsim_site *site) {
  return (unsigned)exchange((meeting){UMSIM_BALLOT, site, .bits = 1}, false);
}

// Below 0 if the first thread has come less far.
static int compare_paths(const gpu_thread *a, const gpu_thread *b) {
  for (size_t i = 0; i < MIN(MIN(a->path_depth, b->path_depth), LONGEST_PATH); i++)
    if (a->path[i] != b->path[i]) return a->path[i] < b->path[i] ? -1 : 1;
  return 0;
}

// Only the lanes that are furthest behind go on, so that they may catch up with the others.
void warps_release_active(block *in) {
  for (unsigned warp = 0; in->meetings.exchange_count > 0 && warp < MAX_WARPS; warp++) {
    gpu_thread *const *threads = &in->threads[warp * SIM_WARP_SIZE];
    uint32_t behind = 0;
    FOR_EACH_LANE(lane, in->meetings.at_exchange[warp]) {
      if (meeting_of(in, warp, lane)->mask != 0) continue;
      const int order = behind ? compare_paths(threads[lane], threads[lowest_lane(behind)]) : 0;
      if (order <= 0) behind = (order < 0 ? 0 : behind) | 1U << lane;
    }
    if (behind) complete_exchange(in, warp, behind);
  }
}

void warps_see_return(block *in, unsigned warp) {
  FOR_EACH_LANE(lane, in->meetings.at_exchange[warp]) {
    if (in->meetings.at_exchange[warp] >> lane & 1) try_exchange(in, warp, lane);
  }
}

void warps_stop_at_deadlock(const block *in) {
  for (unsigned warp = 0; warp < MAX_WARPS; warp++) {
    const uint32_t waiting = in->meetings.at_exchange[warp];
    if (!waiting) continue;
    const meeting *asked = meeting_of(in, warp, lowest_lane(waiting));
    stop_at_missing_lanes(asked->site, asked->mask, waiting);
  }
}
