// A kernel's twin does for a whole warp what the kernel does for one thread. branches.c makes it.
#ifndef UMCC_PASS_LOCKSTEP_TWIN_H
#define UMCC_PASS_LOCKSTEP_TWIN_H

#include "cc/pass/loops.h"
#include "cc/pass/steps.h"

enum { LANES = 32 };

typedef struct {
  value function;
  const flow *graph;      // the kernel's
  GHashTable *varying;    // those of the kernel's values that may differ between lanes
  GHashTable *made;       // for each of its values, ours: a vector if it varies
  GHashTable *variables;  // for each of its blocks, phis and local arrays
  value lanes;            // that are active where the builder is, as 32 bits
  uint64_t closure_bytes;
  unsigned global_loads;  // so far
} twin;

// values.c ----------------------------------------------------------------------------------------

bool can_be_wide(type of);
bool can_be_vector(type of);  // it is no struct
type wide_type(type of);

bool twin_varies(const twin *to, value kernels);
value twin_of(const twin *to, value kernels);    // as it was made
value twin_wide(const twin *to, value kernels);  // as a vector, even if all lanes have the same
value in_all_lanes(value one);

value lanes_where(const twin *to, value condition);  // the active ones for which the vector holds
value blended(value lanes, value theirs, value others);
void give_up_unless(const twin *to, value condition);  // of one bit, or of a bit for each lane

basic_block twin_new_block(const twin *to);
value twin_room(const twin *to, type of);
value twin_put_aside(const twin *to, value wide);  // returns the array
value load_wide(type element, value array);

// A loop over the active lanes, for what no vector instruction does.
typedef struct {
  basic_block before, body;
  value rest, lane;
} lane_loop;

lane_loop lane_loop_begin(const twin *to);
value lane_loop_item(const lane_loop *in, type of, value array);  // its address
value lane_loop_take(const twin *to, const lane_loop *in, value kernels);
void lane_loop_give(const lane_loop *in, value array, value result);
void lane_loop_end(const twin *to, const lane_loop *in);

value copy_without_line(value instruction);  // it is inserted where the builder is
value lane_by_lane(const twin *to, value instruction);

// Each pair says whether the twin can do an instruction, and does it. The result may be NULL. -----

// instructions.c takes any but a phi or a terminator, and passes some on to the others.
bool can_widen(const twin *to, value instruction);
value widen(twin *to, value instruction);

// accesses.c: loads, stores and atomics that have a hook.
value hook_of(value access);  // or NULL
value widen_access(twin *to, value access);
bool can_widen_atomic(value begin);
value widen_atomic(const twin *to, value begin);

// locals.c: arrays on a thread's stack, and what loads from them, stores to them or fills them.
bool can_widen_local(value array);
value widen_local(const twin *to, value array);
value local_used_by(value instruction);  // or NULL
value widen_local_use(const twin *to, value instruction);

#endif
