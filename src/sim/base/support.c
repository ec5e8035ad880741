#define _GNU_SOURCE
#include "sim/base/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <umlab/base.h>
#include <unistd.h>

static void *required(void *memory) {
  if (memory) return memory;
  fflush(NULL);
  fputs(
      "umlab: error: the simulator ran out of host memory; use a smaller size, or raise "
      "`ulimit -v`\n",
      stderr);
  _exit(UM_EXIT_FAILED);
}

void *sim_zeroed(size_t count, size_t item_bytes) {
  return required(calloc(MAX(count, 1), item_bytes));
}

void *sim_duplicate(const void *original, size_t bytes) {
  void *copy = sim_zeroed(bytes, 1);
  return bytes ? memcpy(copy, original, bytes) : copy;
}

void *sim_resized(void *memory, size_t bytes) {
  return required(realloc(memory, bytes));
}

void *sim_aligned(size_t alignment, size_t bytes) {
  return required(aligned_alloc(alignment, ROUND_UP(bytes, alignment)));
}

void *sim_try_map(size_t bytes) {
  void *pages =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

void *sim_map(size_t bytes) {
  return required(sim_try_map(bytes));
}

double sim_real_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
