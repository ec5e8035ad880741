// Fibers: stacks that take turns on one host thread.
#ifndef SIM_BASE_FIBER_H
#define SIM_BASE_FIBER_H

#include <stdbool.h>
#include <stddef.h>

// For frames that are copied or abandoned, and so never clear the marks that ASan has put in them.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
#endif

#ifdef __cplusplus
extern "C" {
#endif

// All zeros is a fiber with no stack of its own, which stands for whoever switches away from it.
typedef struct {
  void *suspended_at;  // all of its state lies between here and the top of its stack
  void (*body)(void);
  bool is_new;  // it has not started yet
} fiber;

// `body` starts at the first switch to the fiber, and must never return.
fiber fiber_on_stack(void (*body)(void), void *stack, size_t stack_bytes);

// Suspends the running code as `from`, and returns when someone switches back to that.
void fiber_switch(fiber *from, fiber *to);

// Calls a function on the stack of a suspended fiber, which then stays suspended.
void fiber_visit(fiber *visited, void (*function)(void));

// Calls a function on a large stack, since a GPU thread's is too small for reading debug data.
void fiber_call_with_room(void (*function)(void *), void *argument);

#ifdef __cplusplus
}
#endif

#endif
