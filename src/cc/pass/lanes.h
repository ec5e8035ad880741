// Which values may differ between the lanes of a warp.
#ifndef UMCC_PASS_LANES_H
#define UMCC_PASS_LANES_H

#include "cc/pass/loops.h"

// The set of those that do in most launches, for what they cost. A kernel's arguments are the same
// for all lanes, and a function's are not.
GHashTable *lanes_varying_values(const flow *graph, bool is_kernel);

// The set of those of a kernel that ever can, among the lanes that compute them together in a twin.
// What leaves a loop must pass through a phi.
GHashTable *lanes_unequal_values(const flow *graph);

// Notes on the site of each atomic whether nvcc makes one of a whole warp's.
void lanes_note_merged_atomics(const flow *graph, GHashTable *varying);
bool lanes_are_merged(value site);

#endif
