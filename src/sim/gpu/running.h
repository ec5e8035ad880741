// The running GPU thread, as the hooks need it at every access. That is why it is a variable.
#ifndef SIM_GPU_RUNNING_H
#define SIM_GPU_RUNNING_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sim/gpu/steps.h"

enum { STACK_BYTES = 128 << 10 };

typedef uint64_t stamp;  // see races/stamps.h

typedef struct {
  uintptr_t stack;
  bool is_counted;  // its block; see arithmetic.c

  thread_steps steps;

  stamp mine;
  stamp barrier;  // the first since the block's last barrier

  struct kernel *kernel;  // whose turn it is, or NULL
  struct block *block;
  struct gpu_thread *thread;
  struct thread_frame
      *frame;  // of the thread that is being called, in a kernel that runs in rounds
  volatile sig_atomic_t idle_ticks;  // the watchdog's, since a thread last finished
} gpu_state;

extern gpu_state gpu_now;

#endif
