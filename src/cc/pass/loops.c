// Block A dominates block B if every way to B passes A. An edge that leads back to a dominator
// closes a loop, which holds all the blocks from which that edge can be reached without passing A:
//
//   entry -> A -> B -> C -> exit        C -> A is a back edge, so A is the header of {A, B, C}
//            ^---------'
//
// The dominators are found by the iteration of Cooper, Harvey and Kennedy.
#include "cc/pass/loops.h"

static flow_block *at(const flow *graph, basic_block block) {
  return g_hash_table_lookup(graph->by_block, block);
}

flow_block *flow_at(const flow *graph, value instruction) {
  return LLVMIsAInstruction(instruction) ? at(graph, LLVMGetInstructionParent(instruction)) : NULL;
}

// Lists a block after all that it leads to. The last successor goes first, so that the reversed
// list has an `if` before its `else`, and a loop before what follows it.
static flow_block *explore(flow *graph, basic_block block) {
  flow_block *met = at(graph, block);
  if (met) return met;
  met = g_new(flow_block, 1);
  *met = (flow_block){block, .predecessors = g_ptr_array_new()};
  g_hash_table_insert(graph->by_block, block, met);
  value branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = LLVMGetNumSuccessors(branch); i-- > 0;)
    g_ptr_array_add(explore(graph, LLVMGetSuccessor(branch, i))->predecessors, met);
  met->order = graph->blocks->len;
  g_ptr_array_add(graph->blocks, met);
  return met;
}

static flow_block *common_dominator(flow_block *a, flow_block *b) {
  while (a != b) {
    while (a->order > b->order) a = a->dominator;
    while (b->order > a->order) b = b->dominator;
  }
  return a;
}

static void find_dominators(const flow *graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (guint i = 1; i < graph->blocks->len; i++) {
      flow_block *block = graph->blocks->pdata[i], *common = NULL;
      for (guint k = 0; k < block->predecessors->len; k++) {
        flow_block *from = block->predecessors->pdata[k];
        if (from->dominator || from->order == 0)
          common = common ? common_dominator(common, from) : from;
      }
      changed |= common != block->dominator;
      block->dominator = common;
    }
  }
}

bool flow_dominates(const flow_block *earlier, const flow_block *later) {
  while (later->order > earlier->order) later = later->dominator;
  return later == earlier;
}

// Inner loops have been filled already, so one is entered by its header alone.
static void add_to_loop(flow_block *block, flow_block *header) {
  flow_block *outermost = block->loop;
  while (outermost && outermost->outer) outermost = outermost->outer;
  if (outermost == header) return;
  if (outermost) block = outermost;
  *(outermost ? &block->outer : &block->loop) = header;
  for (guint i = 0; i < block->predecessors->len; i++)
    add_to_loop(block->predecessors->pdata[i], header);
}

static void find_loop(flow_block *header) {
  for (guint i = 0; i < header->predecessors->len; i++) {
    flow_block *from = header->predecessors->pdata[i];
    if (!flow_dominates(header, from)) continue;
    header->loop = header;
    add_to_loop(from, header);
  }
}

bool flow_is_within(const flow_block *block, const flow_block *header) {
  const flow_block *loop = block ? block->loop : NULL;
  while (loop && loop != header) loop = loop->outer;
  return loop != NULL;
}

const flow_block *flow_loop_left_for(const flow_block *block) {
  const flow_block *left = NULL, *loop = block->dominator ? block->dominator->loop : NULL;
  for (; loop && !flow_is_within(block, loop); loop = loop->outer) left = loop;
  return left;
}

static void free_block(void *block) {
  g_ptr_array_unref(((flow_block *)block)->predecessors);
  g_free(block);
}

flow *flow_of(value function) {
  flow *graph = g_new(flow, 1);
  *graph = (flow){g_ptr_array_new(), g_hash_table_new_full(NULL, NULL, NULL, free_block)};
  explore(graph, LLVMGetEntryBasicBlock(function));
  const guint count = graph->blocks->len;
  g_autofree flow_block **finished = g_memdup2(graph->blocks->pdata, count * sizeof(void *));
  for (guint i = 0; i < count; i++) {
    finished[i]->order = count - 1 - i;
    graph->blocks->pdata[finished[i]->order] = finished[i];
  }
  find_dominators(graph);
  for (guint i = 0; i < count; i++) find_loop(finished[i]);
  return graph;
}

void flow_free(flow *graph) {
  g_ptr_array_unref(graph->blocks);
  g_hash_table_unref(graph->by_block);
  g_free(graph);
}
