// Atomics, in their plain, _block and _system forms, for the types that CUDA offers them for.
#ifndef UMSIM_STANDIN_ATOMICS_H
#define UMSIM_STANDIN_ATOMICS_H

#include "../umsim/abi.h"
#include "../vector_types.h"
#include "intrinsics.h"

namespace umsim {

// Unlike `?:`, it has no branch, which would keep a kernel from running in lockstep.
template <class T>
UMSIM_GPU T choose(bool condition, T if_so, T otherwise) {
  return (T)(otherwise ^ ((if_so ^ otherwise) & -(T)condition));
}

}  // namespace umsim

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists.
#define UMSIM_ATOMIC_IN_SCOPE(name, scope, role, T, updated, ...)                                 \
  template <int = 0>                                                                              \
  UMSIM_GPU T name(T *address, __VA_ARGS__) {                                                     \
    T old = umsim::from_bits<T>(umsim_atomic_begin(UMSIM_HERE, address, sizeof(T), scope, role)); \
    umsim_atomic_end(address, sizeof(T), umsim::to_bits<T>(updated));                             \
    return old;                                                                                   \
  }

// They are templates only so that a program's own atomicAdd or atomicMax is preferred.
#define UMSIM_ATOMIC(name, role, T, updated, ...)                                       \
  UMSIM_ATOMIC_IN_SCOPE(name, UMSIM_SCOPE_DEVICE, role, T, updated, __VA_ARGS__)        \
  UMSIM_ATOMIC_IN_SCOPE(name##_block, UMSIM_SCOPE_BLOCK, role, T, updated, __VA_ARGS__) \
  UMSIM_ATOMIC_IN_SCOPE(name##_system, UMSIM_SCOPE_SYSTEM, role, T, updated, __VA_ARGS__)

#define UMSIM_INTEGER_ATOMICS(T)                                                            \
  UMSIM_ATOMIC(atomicAdd, UMSIM_COUNTS, T, (T)((unsigned long long)old + value), T value)   \
  UMSIM_ATOMIC(atomicExch, UMSIM_EXCHANGES, T, value, T value)                              \
  UMSIM_ATOMIC(atomicMin, UMSIM_NARROWS, T, __builtin_elementwise_min(old, value), T value) \
  UMSIM_ATOMIC(atomicMax, UMSIM_NARROWS, T, __builtin_elementwise_max(old, value), T value) \
  UMSIM_ATOMIC(atomicAnd, UMSIM_NARROWS, T, (old & value), T value)                         \
  UMSIM_ATOMIC(atomicOr, UMSIM_NARROWS, T, (old | value), T value)                          \
  UMSIM_ATOMIC(atomicXor, UMSIM_COUNTS, T, (old ^ value), T value)                          \
  UMSIM_ATOMIC(atomicCAS, UMSIM_EXCHANGES, T, umsim::choose(old == compare, value, old),    \
               T compare, T value)
// NOLINTEND(bugprone-macro-parentheses)

UMSIM_INTEGER_ATOMICS(int)
UMSIM_INTEGER_ATOMICS(unsigned)
UMSIM_INTEGER_ATOMICS(unsigned long long)
UMSIM_ATOMIC(atomicSub, UMSIM_COUNTS, int, (int)((unsigned)old - (unsigned)value), int value)
UMSIM_ATOMIC(atomicSub, UMSIM_COUNTS, unsigned, old - value, unsigned value)
UMSIM_ATOMIC(atomicInc, UMSIM_COUNTS, unsigned, umsim::choose(old >= limit, 0U, old + 1),
             unsigned limit)
UMSIM_ATOMIC(atomicDec, UMSIM_COUNTS, unsigned, __builtin_elementwise_min(old - 1, limit),
             unsigned limit)
UMSIM_ATOMIC(atomicMin, UMSIM_NARROWS, long long, __builtin_elementwise_min(old, value),
             long long value)
UMSIM_ATOMIC(atomicMax, UMSIM_NARROWS, long long, __builtin_elementwise_max(old, value),
             long long value)
UMSIM_ATOMIC(atomicAnd, UMSIM_NARROWS, long long, (old & value), long long value)
UMSIM_ATOMIC(atomicOr, UMSIM_NARROWS, long long, (old | value), long long value)
UMSIM_ATOMIC(atomicXor, UMSIM_COUNTS, long long, (old ^ value), long long value)
UMSIM_ATOMIC(atomicCAS, UMSIM_EXCHANGES, unsigned short, umsim::choose(old == compare, value, old),
             unsigned short compare, unsigned short value)
UMSIM_ATOMIC(atomicAdd, UMSIM_SUMS, float, old + value, float value)
UMSIM_ATOMIC(atomicAdd, UMSIM_SUMS, double, old + value, double value)
UMSIM_ATOMIC(atomicExch, UMSIM_EXCHANGES, float, value, float value)

// Each element is an atomic of its own.
#define UMSIM_VECTOR_ATOMICS(name)                                               \
  template <int = 0>                                                             \
  UMSIM_GPU float2 name(float2 *to, float2 value) {                              \
    return {name(&to->x, value.x), name(&to->y, value.y)};                       \
  }                                                                              \
  template <int = 0>                                                             \
  UMSIM_GPU float4 name(float4 *to, float4 value) {                              \
    return {name(&to->x, value.x), name(&to->y, value.y), name(&to->z, value.z), \
            name(&to->w, value.w)};                                              \
  }

UMSIM_VECTOR_ATOMICS(atomicAdd)
UMSIM_VECTOR_ATOMICS(atomicAdd_block)
UMSIM_VECTOR_ATOMICS(atomicAdd_system)

#endif
