#include "sim/report/place.h"

#include <execinfo.h>
#include <string.h>

#include "sim/base/fiber.h"

enum { DEEPEST_STACK = 64 };

typedef struct {
  const void *const *frames;
  int count;
  const source_line *above;  // if set, the line to find is the one that called this
  const source_line *found;
  const umsim_call *call;  // that of `found`
} search;

static void search_frames(void *argument) {
  search *stack = argument;
  for (int i = 0; i < stack->count && !stack->found; i++) {
    const source_line *line = source_line_at(stack->frames[i]);
    if (!stack->above) {
      stack->found = line;
      if (line) stack->call = source_call_at(stack->frames[i]);
    } else if (line == stack->above) {
      stack->above = NULL;
      stack->found = source_line_around(stack->frames[i]);
    }
  }
}

static place first_place(const void *const *frames, int count, const source_line *above) {
  search stack = {frames, count, above, NULL, NULL};
  fiber_call_with_room(search_frames, &stack);
  place found = place_on(stack.found);
  found.call = stack.call;
  return found;
}

place place_at(const void *code) {
  return code ? first_place(&code, 1, NULL) : (place){0};
}

static place on_stack(const source_line *above) {
  void *frames[DEEPEST_STACK];
  int count = backtrace(frames, DEEPEST_STACK);
  return first_place((const void *const *)frames, count, above);
}

place place_of_caller(const void *code) {
  place guess = place_at(code);
  return guess.file ? guess : on_stack(NULL);
}

place place_above(place inner) {
  return inner.source ? on_stack(inner.source) : (place){0};
}

static void find_function_name(void *code_then_name) {
  *(const void **)code_then_name = source_function_name(*(const void **)code_then_name);
}

const char *place_function_name(const void *code) {
  fiber_call_with_room(find_function_name, &code);
  return code;
}

bool place_equal(place a, place b) {
  return a.line == b.line &&
         (a.file == b.file || (a.file && b.file && strcmp(a.file, b.file) == 0));
}
