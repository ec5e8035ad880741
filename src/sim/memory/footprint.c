// Finds races between streams, and between a stream and the host.
//
// Work runs when it is enqueued, so a program that forgets to wait gets the right answer here. To
// catch it, each piece of work leaves a footprint on the allocations that it touched. Whoever then
// touches the same bytes, and whose vector clock does not know of that work, is racing with it:
//
//   add<<<..>>>(c);            leaves {writes, bytes 0..4095} on c
//   x = c[0];                  meets it, and does not know of the kernel: a race
//   cudaDeviceSynchronize();   now every thread knows of the kernel, and the footprint is dropped
//
// Polls and atomics are the exception: they are how a running kernel tells others that data is
// ready, so whoever meets one of them with another learns of the work.
#include "sim/memory/footprint.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/key_set.h"
#include "sim/memory/describe.h"
#include "sim/memory/fresh_managed.h"
#include "sim/memory/missed_wait.h"
#include "sim/memory/needless_copy.h"
#include "sim/memory/pitched.h"
#include "sim/memory/sightings.h"
#include "sim/memory/variables.h"
#include "sim/memory/wasted_prefetch.h"
#include "sim/order/stream.h"
#include "sim/order/thread.h"

// Each new footprint is compared with all that are kept, so their number is bounded.
enum { MOST_FOOTPRINTS = 1024 };

typedef struct {
  footprint left;
  work *by;
  task *task;
  uint64_t checksum;  // of the values that it stored; 0 if that was not taken
} kept_footprint;

typedef struct footprints {
  ARRAY_OF(kept_footprint) kept;
} footprints;

static size_t count_on(const allocation *in) {
  return in->footprints ? in->footprints->kept.count : 0;
}

static kept_footprint *kept_on(const allocation *in, size_t index) {
  assert(index < count_on(in));
  return &in->footprints->kept.items[index];
}

static void forget(allocation *in, size_t index) {
  free(kept_on(in, index)->left.bytes.items);
  task_drop(kept_on(in, index)->task);
  work_drop(kept_on(in, index)->by);
  ARRAY_REMOVE(in->footprints->kept, index);
}

void footprint_forget_awaited(allocation *in) {
  for (size_t i = count_on(in); i-- > 0;)
    if (threads_all_know(kept_on(in, i)->by->label.id)) forget(in, i);
}

void footprint_forget_all(allocation *in) {
  while (count_on(in) > 0) forget(in, count_on(in) - 1);
  if (in->footprints) free(in->footprints->kept.items);
  free(in->footprints);
  in->footprints = NULL;
}

// Messages ----------------------------------------------------------------------------------------

static const char *doing(access_kind kind) {
  return access_stores(kind) ? "writing" : "reading";
}

static void fix_host_race(report *draft, const work *earlier) {
  const char *call = earlier->label.is_kernel ? "a launch" : "that call";
  if (missed_wait_explain(draft, earlier, NULL)) return;
  if (sim_get_settings()->gpus > 1)
    report_fix(draft,
               "%s returns at once, and cudaDeviceSynchronize waits for the current GPU alone: "
               "call cudaSetDevice(%d) and then cudaDeviceSynchronize() before this line",
               call, earlier->label.device);
  else
    report_fix(draft,
               "%s returns at once: call cudaDeviceSynchronize(), or cudaStreamSynchronize on "
               "its stream, before this line",
               call);
}

static void report_host_race(memory_access access, const kept_footprint *earlier,
                             const allocation *in) {
  const work_label *label = &earlier->by->label;
  report draft;
  report_open(&draft, RECORD_ERROR, place_of_caller(access.code),
              "the host %s %s at offset %zu while %s may still be %s it", access_verb(access.kind),
              describe_allocation(in).text, (size_t)(access.address - in->start),
              describe_work(label).text, doing(earlier->left.kind));
  note_allocation(&draft, in);
  note_work(&draft, label);
  fix_host_race(&draft, earlier->by);
  report_access(&draft, access.address, ACCESS_GOES_ON);
}

static void fix_streams_race(report *draft, const work *earlier, const work *later) {
  const work_label *label = &earlier->label;
  if (earlier->in_graph && later->in_graph)
    report_fix(draft,
               "make one node of the graph depend on the other: name it among the dependencies, or "
               "in a capture, link their streams with cudaEventRecord and cudaStreamWaitEvent");
  else if (missed_wait_explain(draft, earlier, later))
    return;
  else if (label->device != later->label.device)
    report_fix(draft,
               "order them with cudaEventRecord and cudaStreamWaitEvent, or call "
               "cudaDeviceSynchronize() in between while GPU %d is current",
               label->device);
  else if (!label->is_kernel && strncmp(label->name, "cudaMem", 7) == 0 &&
           !strstr(label->name, "Async"))
    report_note(
        draft, label->where,
        "fix: %s may return before its bytes have arrived, and a non-blocking stream does not "
        "wait for it: call cudaStreamSynchronize(0) after it",
        label->name);
  else if (later->stream->is_default || earlier->stream->is_default)
    report_fix(draft,
               "a non-blocking stream and the default stream do not wait for each other: use one "
               "stream for both, or call cudaDeviceSynchronize() in between");
  else
    report_fix(draft,
               "use one stream for both, or order them with cudaEventRecord and "
               "cudaStreamWaitEvent, or call cudaDeviceSynchronize() in between");
}

static void report_streams_race(const work *later, access_kind kind, const kept_footprint *earlier,
                                const allocation *in, size_t offset) {
  const work_label *label = &earlier->by->label;
  report draft;
  report_open(&draft, RECORD_ERROR, later->label.where,
              "%s %s %s at offset %zu while %s, in another stream, may still be %s it",
              describe_work(&later->label).text, access_verb(kind), describe_allocation(in).text,
              offset, describe_work(label).text, doing(earlier->left.kind));
  note_allocation(&draft, in);
  note_work(&draft, label);
  fix_streams_race(&draft, earlier->by, later);
  report_emit(&draft);
}

static void report_local_atomics(const work_label *later, const footprint *left,
                                 const kept_footprint *earlier, const allocation *in) {
  report draft;
  report_open(&draft, RECORD_ERROR,
              place_or(left->is_local ? left->where : earlier->left.where, later->where),
              "race: GPUs %d and %d both update %s, but this atomic is atomic within one GPU only",
              earlier->by->label.device, later->device, describe_allocation(in).text);
  note_allocation(&draft, in);
  note_work(&draft, &earlier->by->label);
  report_fix(&draft, "use its _system form, such as atomicAdd_system");
  report_emit(&draft);
}

static void report_early_use(const work *by, const allocation *in) {
  report draft;
  report_open(&draft, RECORD_WARNING, by->label.where,
              "%s uses %s, which another stream may not have allocated yet",
              describe_work(&by->label).text, describe_allocation(in).text);
  note_allocation(&draft, in);
  report_fix(&draft, "allocate it in this stream, or wait for that one after the allocation");
  report_emit(&draft);
}

// Between streams ---------------------------------------------------------------------------------

static uint64_t checksum_of(const allocation *in, const byte_set *bytes) {
  const unsigned char *values = (const unsigned char *)variable_values(in);
  uint64_t sum = 1;
  for (const byte_run *run = bytes->items; run < bytes->items + bytes->count; run++) {
    for (size_t at = run->first * WORD_BYTES; at < run->end * WORD_BYTES; at += 8) {
      const unsigned present = run->mask >> at % WORD_BYTES & 0xff;
      uint64_t eight = 0;
      if (present == 0xff) __builtin_memcpy(&eight, values + at, 8);
      for (unsigned i = 0; present != 0xff && present >> i; i++)
        if (present >> i & 1) eight = eight << 8 | values[at + i];
      sum = key_with(sum, eight);
    }
  }
  return sum | 1;
}

typedef enum { HARMLESS, GIVES_ORDER, RACES, RACES_IF_DIFFERENT } meeting;

static meeting what_comes_of(const footprint *earlier, access_kind later) {
  if (!access_stores(earlier->kind))
    return earlier->kind == ACCESS_READ && (later == ACCESS_WRITE || later == ACCESS_UPDATE)
               ? RACES
               : HARMLESS;
  if (earlier->kind == ACCESS_WRITE) {
    if (later == ACCESS_WRITE) return RACES_IF_DIFFERENT;
    return later == ACCESS_READ || later == ACCESS_UPDATE ? RACES : HARMLESS;
  }
  if (access_communicates(later))
    return earlier->gives_order || later != ACCESS_UPDATE ? GIVES_ORDER : HARMLESS;
  return later == ACCESS_READ || !earlier->gives_order ? RACES : HARMLESS;
}

static bool atomics_miss_each_other(const kept_footprint *earlier, const work *by,
                                    const footprint *left) {
  const bool both_signal = earlier->left.kind >= ACCESS_SIGNAL && left->kind >= ACCESS_SIGNAL;
  return both_signal && earlier->by->label.device != by->label.device &&
         (earlier->left.is_local || left->is_local);
}

// Returns whether it has reported a race.
static bool meet(work *by, const footprint *left, const kept_footprint *earlier,
                 const allocation *in) {
  const meeting outcome = what_comes_of(&earlier->left, left->kind);
  const bool atomics_miss = atomics_miss_each_other(earlier, by, left);
  if (knows(&by->after, earlier->by->label.id) || (outcome == HARMLESS && !atomics_miss))
    return false;
  const size_t offset = byte_set_first_common(&earlier->left.bytes, &left->bytes);
  if (offset == NO_BYTE) return false;
  if (outcome == GIVES_ORDER) learn_all(&by->after, &earlier->by->after);
  if (atomics_miss) {
    report_local_atomics(&by->label, left, earlier, in);
    return true;
  }
  const bool races =
      outcome == RACES ||
      (outcome == RACES_IF_DIFFERENT && earlier->checksum != checksum_of(in, &earlier->left.bytes));
  if (races) report_streams_race(by, left->kind, earlier, in, offset);
  return races;
}

static void report_dormant_use(const work *by, const allocation *in) {
  report draft;
  report_open(&draft, RECORD_ERROR, by->label.where,
              "%s uses a graph's %s while that is not allocated", describe_work(&by->label).text,
              describe_allocation(in).text);
  note_allocation(&draft, in);
  if (in->freed_where.file) report_note(&draft, in->freed_where, "it was last freed here");
  report_fix(&draft, "make this depend on the node that allocates it, and the free depend on this");
  report_emit(&draft);
}

// Waiting for this work waits for the stream's earlier work too, so one footprint serves both.
static bool supersedes(const work *by, const footprint *left, const kept_footprint *earlier) {
  return earlier->by->label.id.slot == by->label.id.slot && earlier->left.kind == left->kind &&
         byte_set_equal(&earlier->left.bytes, &left->bytes);
}

void footprint_leave(work *by, allocation *in, footprint left) {
  assert(by->task && left.bytes.count > 0);
  if (in->freed) {  // by the kernel itself
    free(left.bytes.items);
    return;
  }
  if (access_stores(left.kind)) fresh_managed_see_stores(in, &left.bytes, &by->label);
  if (in->is_dormant)
    report_dormant_use(by, in);
  else if (in->made_by.number > 0 && !knows(&by->after, in->made_by))
    report_early_use(by, in);
  if (by->label.is_kernel && !access_stores(left.kind)) sightings_see_kernel_read(in);
  if (by->label.is_kernel || access_stores(left.kind))
    needless_copy_see_work(in, &left.bytes, access_stores(left.kind));
  pitched_see_use(in, &left.bytes, &by->label);
  wasted_prefetch_see_use(in, &left.bytes, by->label.device);
  footprint_forget_awaited(in);
  for (size_t i = count_on(in); i-- > 0;) {
    const kept_footprint *earlier = kept_on(in, i);
    if (meet(by, &left, earlier, in) || supersedes(by, &left, earlier)) forget(in, i);
  }
  if (count_on(in) == MOST_FOOTPRINTS) forget(in, 0);
  if (!in->footprints) in->footprints = sim_zeroed(1, sizeof(footprints));
  const bool may_be_repeated = left.kind == ACCESS_WRITE && stream_at(1) != NULL;
  const uint64_t checksum = may_be_repeated ? checksum_of(in, &left.bytes) : 0;
  *ARRAY_APPEND(in->footprints->kept) =
      (kept_footprint){left, work_keep(by), task_keep(by->task), checksum};
}

void footprint_check_free(const allocation *freed, const work *by, place where) {
  for (size_t i = count_on(freed); i-- > 0;) {
    const work *user = kept_on(freed, i)->by;
    if (knows(by ? &by->after : &this_thread->known, user->label.id)) continue;
    report draft;
    report_open(
        &draft, RECORD_ERROR, where, "%s frees %s while %s may still be using it; %s",
        by ? "cudaFreeAsync" : "cudaFree", describe_allocation(freed).text,
        describe_work(&user->label).text,
        by ? "it follows only its own stream" : "for a pool's memory, it waits for nothing");
    note_allocation(&draft, freed);
    note_work(&draft, &user->label);
    if (!missed_wait_explain(&draft, user, by))
      report_fix(&draft,
                 "free it with cudaFreeAsync in that stream, or wait for that stream first");
    report_emit(&draft);
    return;
  }
}

// The host ----------------------------------------------------------------------------------------

// The index of the latest footprint that the calling thread meets in the range, or the count.
static size_t find(const allocation *in, size_t offset, size_t bytes, access_kind kind) {
  for (size_t i = count_on(in); i-- > 0;) {
    const kept_footprint *earlier = kept_on(in, i);
    const bool interact = access_stores(earlier->left.kind) ||
                          (earlier->left.kind == ACCESS_READ && kind == ACCESS_WRITE);
    if (interact && !knows(&this_thread->known, earlier->by->label.id) &&
        byte_set_first_in(&earlier->left.bytes, offset, bytes) != NO_BYTE)
      return i;
  }
  return count_on(in);
}

bool footprint_near(const allocation *in, size_t offset, size_t bytes, access_kind kind) {
  return find(in, offset, bytes, kind) < count_on(in);
}

// A footprint is dropped once it has been reported, so that one missing wait is one diagnosis.
void footprint_check_host(allocation *in, memory_access access) {
  const size_t index = find(in, access.address - in->start, access.bytes, access.kind);
  if (index == count_on(in)) return;
  const kept_footprint *earlier = kept_on(in, index);
  if (access_communicates(access.kind)) {
    learn_all(&this_thread->known, &earlier->by->after);
    thread_reach(model_finish(this_model(), earlier->task));
    thread_expire_clearances();
  } else {
    report_host_race(access, earlier, in);
    forget(in, index);
  }
}
