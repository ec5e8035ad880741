#include "sim/base/queue.h"

#include <assert.h>
#include <stdbool.h>

// With no branch, since a CPU could not foresee it.
static bool comes_before(queue_entry a, queue_entry b) {
  return (a.key < b.key) | ((a.key <= b.key) & (a.number < b.number));
}

void queue_add(queue *waiting, queue_entry entry) {
  size_t hole = waiting->count;
  *ARRAY_APPEND(*waiting) = entry;
  for (; hole > 0 && comes_before(entry, waiting->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
    waiting->items[hole] = waiting->items[(hole - 1) / 2];
  waiting->items[hole] = entry;
}

queue_entry queue_take(queue *waiting) {
  assert(waiting->count > 0);
  queue_entry *items = waiting->items;
  const queue_entry first = items[0], last = items[--waiting->count];
  size_t hole = 0;
  for (size_t child = 1; child < waiting->count; child = 2 * hole + 1) {
    if (child + 1 < waiting->count) child += comes_before(items[child + 1], items[child]);
    if (!comes_before(items[child], last)) break;
    items[hole] = items[child];
    hole = child;
  }
  items[hole] = last;
  return first;
}
