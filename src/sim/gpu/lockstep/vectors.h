// Small loops over a warp's 32 lanes, in the form that a compiler turns into vector instructions.
#ifndef SIM_GPU_LOCKSTEP_VECTORS_H
#define SIM_GPU_LOCKSTEP_VECTORS_H

#include "sim/gpu/lanes.h"
#include "sim/gpu/races/cell.h"

enum { OCTET = 8 };  // lanes, which are worked on together where all are active

#define OCTET_BITS(first)                                                                     \
  1U << (first), 2U << (first), 4U << (first), 8U << (first), 16U << (first), 32U << (first), \
      64U << (first), 128U << (first)
static const uint32_t LANE_BIT[] = {OCTET_BITS(0), OCTET_BITS(8), OCTET_BITS(16), OCTET_BITS(24)};

SIM_INLINE uint32_t vector_equal(const int32_t *indices, int32_t wanted) {
  uint32_t lanes = 0;
#pragma GCC unroll 4
  for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++)
    lanes |= LANE_BIT[lane] & -(uint32_t)(indices[lane] == wanted);
  return lanes;
}

// The lanes whose index is `start` plus their own number.
SIM_INLINE uint32_t vector_in_row(const int32_t *indices, uint32_t start) {
  uint32_t lanes = 0;
#pragma GCC unroll 4
  for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++)
    lanes |= LANE_BIT[lane] & -(uint32_t)((uint32_t)indices[lane] - lane == start);
  return lanes;
}

// Takes the lowest octet out of `lanes` if it is whole, and else the lowest lane.
#define FOR_EACH_WHOLE_OCTET(first, lanes)                                              \
  _Pragma("GCC unroll 4") for (size_t first = 0; (first) < SIM_WARP_SIZE;               \
                               (first) += OCTET) if (((lanes) >> (first)&255) == 255 && \
                                                     ((lanes) ^= 255U << (first), true))

// The arrays are given by where lane 0 would be, which need not exist unless it is among `lanes`.
SIM_INLINE void vector_copy(uintptr_t to, uintptr_t from, uint32_t lanes, size_t bytes) {
  FOR_EACH_WHOLE_OCTET(first, lanes)
  memcpy((void *)(to + first * bytes), (const void *)(from + first * bytes), OCTET * bytes);
  FOR_EACH_LANE(lane, lanes)
  memcpy((void *)(to + lane * bytes), (const void *)(from + lane * bytes), bytes);
}

SIM_INLINE void vector_fill(char *to, uintptr_t from, uint32_t lanes, size_t bytes) {
  char one[16];
  memcpy(one, (const void *)from, bytes);
  FOR_EACH_WHOLE_OCTET(first, lanes) {
    for (size_t lane = first; lane < first + OCTET; lane++) memcpy(to + lane * bytes, one, bytes);
  }
  FOR_EACH_LANE(lane, lanes) memcpy(to + lane * bytes, one, bytes);
}

SIM_INLINE uint32_t vector_differing(const char *values, uintptr_t row, uint32_t lanes,
                                     size_t bytes) {
  uint32_t found = 0;
  FOR_EACH_WHOLE_OCTET(first, lanes) {
    for (size_t lane = first; lane < first + OCTET; lane++)
      found |= LANE_BIT[lane] &
               -(uint32_t)race_bytes_differ(values + lane * bytes, row + lane * bytes, bytes);
  }
  FOR_EACH_LANE(lane, lanes)
  found |= (uint32_t)race_bytes_differ(values + lane * bytes, row + lane * bytes, bytes) << lane;
  return found;
}

// Each bit becomes `times` bits, a power of two: 101 becomes 110011 for 2. The result must fit.
SIM_INLINE uint64_t bits_widened(uint64_t bits, size_t times) {
  if (times == 1) return bits;
  if (!(bits & (bits + 1)))
    return UINT64_MAX >> (64 - times * (unsigned)__builtin_popcountll(bits));
#pragma GCC unroll 4
  for (size_t half = 32 / times; half > 0; half /= 2) {
    const uint64_t kept = UINT64_MAX / (UINT64_MAX >> (64 - half * times)) * ((1ULL << half) - 1);
    bits = (bits | bits << half * (times - 1)) & kept;
  }
  return bits * ((1ULL << times) - 1);
}

#endif
