// Work on a warp's lanes, eight at a time.
#ifndef SIM_GPU_LOCKSTEP_VECTORS_H
#define SIM_GPU_LOCKSTEP_VECTORS_H

#include "sim/gpu/lanes.h"
#include "sim/gpu/races/cell.h"

enum { OCTET = 8 };

// It may lie anywhere, and among values of any type.
typedef uint32_t octet __attribute__((vector_size(4 * OCTET), aligned(1), may_alias));

#define OCTET_AT(array, first) (*(octet *)((uintptr_t)(array) + 4 * (first)))
#define LANES_FROM(first) ((octet){0, 1, 2, 3, 4, 5, 6, 7} + (uint32_t)(first))
#define FOR_EACH_OCTET(first) \
  _Pragma("GCC unroll 4") for (size_t first = 0; (first) < SIM_WARP_SIZE; (first) += OCTET)

// A bit for each lane in which a comparison of octets has held.
#ifdef __AVX2__
#define OCTET_BITS(held) \
  ((uint32_t)__builtin_ia32_movmskps256((float __attribute__((vector_size(4 * OCTET))))(held)))
#else
#define OCTET_BITS(held) octet_bits((octet[]){(octet)(held)})
SIM_INLINE uint32_t octet_bits(const octet *held) {
  uint32_t bits = 0;
  for (unsigned lane = 0; lane < OCTET; lane++) bits |= (*held)[lane] & 1U << lane;
  return bits;
}
#endif

// The lanes whose index is `start`, plus `slope` times their own number.
SIM_INLINE uint32_t lanes_on_line(const int32_t *indices, uint32_t start, uint32_t slope) {
  uint32_t lanes = 0;
  FOR_EACH_OCTET(first)
    lanes |= OCTET_BITS(OCTET_AT(indices, first) - slope * LANES_FROM(first) == start) << first;
  return lanes;
}

SIM_INLINE uint32_t lanes_that_differ(const char *some, const char *others, size_t bytes) {
  uint32_t lanes = 0;
  if (bytes == 4) {
    FOR_EACH_OCTET(first)
      lanes |= OCTET_BITS(OCTET_AT(some, first) == OCTET_AT(others, first)) << first;
    return ~lanes;
  }
  for (size_t lane = 0; lane < SIM_WARP_SIZE; lane++)
    lanes |=
        (uint32_t)race_bytes_differ(some + lane * bytes, (uintptr_t)others + lane * bytes, bytes)
        << lane;
  return lanes;
}

// Goes through the octets that lie wholly in `lanes`, and takes them out of it.
#define FOR_EACH_WHOLE_OCTET(first, lanes) \
  FOR_EACH_OCTET(first)                    \
    if ((uint8_t)((lanes) >> (first)) == UINT8_MAX && ((lanes) ^= 255U << (first), true))

// The arrays are given by where lane 0 would be, which need not exist unless it is among `lanes`.
SIM_INLINE void lanes_copy(uintptr_t to, uintptr_t from, uint32_t lanes, size_t bytes) {
  FOR_EACH_WHOLE_OCTET(first, lanes) {
    if (bytes < 4)
      memcpy((void *)(to + first * bytes), (const void *)(from + first * bytes), OCTET * bytes);
    for (size_t part = 0; part < bytes / 4; part++)
      OCTET_AT(to + first * bytes, part * OCTET) = OCTET_AT(from + first * bytes, part * OCTET);
  }
  FOR_EACH_LANE(lane, lanes)
    memcpy((void *)(to + lane * bytes), (const void *)(from + lane * bytes), bytes);
}

SIM_INLINE void lanes_fill(char *to, uintptr_t from, uint32_t lanes, size_t bytes) {
  uint32_t one[4];
  memcpy(one, (const void *)from, bytes);
  if (bytes == 4)
    FOR_EACH_WHOLE_OCTET(first, lanes) OCTET_AT(to, first) = (octet){0} + one[0];
  FOR_EACH_LANE(lane, lanes) memcpy(to + lane * bytes, one, bytes);
}

// Each bit becomes `times` bits, a power of two: 101 becomes 110011 for 2. The result must fit.
SIM_INLINE uint64_t bits_widened(uint64_t bits, size_t times) {
  if (times == 1) return bits;
#pragma GCC unroll 4
  for (size_t half = 32 / times; half > 0; half /= 2) {
    const uint64_t kept = UINT64_MAX / (UINT64_MAX >> (64 - half * times)) * ((1ULL << half) - 1);
    bits = (bits | bits << half * (times - 1)) & kept;
  }
  return bits * ((1ULL << times) - 1);
}

#endif
