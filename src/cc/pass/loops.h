// The loops of a function, and which of its blocks lie on the way to which.
#ifndef UMCC_PASS_LOOPS_H
#define UMCC_PASS_LOOPS_H

#include "cc/pass/ir.h"

typedef struct flow_block {
  basic_block block;
  unsigned order;                // a block comes after those that lead to it, but for back edges
  GPtrArray *predecessors;       // of flow_blocks
  struct flow_block *dominator;  // the last block that every way to this one passes
  struct flow_block *loop;       // the header of the innermost loop around it, or NULL
  struct flow_block *outer;      // of a header: that of the next loop around its own
} flow_block;

typedef struct {
  GPtrArray *blocks;  // those that can be reached, in order
  GHashTable *by_block;
} flow;

// It holds until blocks or branches change.
flow *flow_of(value function);
void flow_free(flow *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(flow, flow_free)

// NULL for an instruction that cannot be reached, and for any other kind of value.
flow_block *flow_at(const flow *graph, value instruction);

bool flow_dominates(const flow_block *earlier, const flow_block *later);

// Whether the block lies in the loop of `header`, at any depth. `block` may be NULL.
bool flow_is_within(const flow_block *block, const flow_block *header);

// The header of the outermost loop that ends between the block's dominator and the block, or NULL.
const flow_block *flow_loop_left_for(const flow_block *block);

static inline bool flow_is_header(const flow_block *block) {
  return block->loop == block;
}

#endif
