// Real numbers are worked on as doubles. For a narrower type, the double is cut towards zero and
// gets its last bit set if anything was lost. Rounding that to the type, in any direction, gives
// what rounding the exact result would.
//
// An approximate instruction gets the exact result, so its last bits may differ from a GPU's.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "sim/gpu/ptx/instruction.h"

typedef struct {
  int digits, exponent_bits;  // the first counts the leading 1
} format;

static format format_of(ptx_type type) {
  return type == PTX_f16    ? (format){11, 5}
         : type == PTX_bf16 ? (format){8, 8}
         : type == PTX_tf32 ? (format){11, 8}
                            : (format){24, 8};
}

static uint64_t bits_of(double real) {
  uint64_t bits;
  memcpy(&bits, &real, sizeof bits);
  return bits;
}

static uint32_t bits_of_float(float real) {
  uint32_t bits;
  memcpy(&bits, &real, sizeof bits);
  return bits;
}

static double double_of(uint64_t bits) {
  double real;
  memcpy(&real, &bits, sizeof real);
  return real;
}

static float float_of(uint32_t bits) {
  float real;
  memcpy(&real, &bits, sizeof real);
  return real;
}

static double half_of(uint64_t bits) {
  const int exponent = (int)(bits >> 10 & 31);
  const double fraction = (double)(bits & 1023);
  const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                      : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                     : ldexp(fraction, -24);
  return bits >> 15 & 1 ? -size : size;
}

static bool flushes(const ptx_instruction *given, double real, ptx_type type) {
  return HAS(given, ftz) && type != PTX_f64 &&
         fabs(real) < (type == PTX_f16 ? 0x1p-14 : 0x1p-126) &&
         (given->operation != PTX_DO_cvt || type == PTX_f32);
}

double ptx_real(const ptx_instruction *given, uint64_t bits, ptx_type type) {
  const double real = type == PTX_f64 ? double_of(bits)
                      : type == PTX_f16
                          ? half_of(bits)
                          : float_of((uint32_t)(type == PTX_bf16 ? bits << 16 : bits));
  return flushes(given, real, type) ? copysign(0, real) : real;
}

// Rounding ----------------------------------------------------------------------------------------

static int direction_of(const ptx_instruction *given) {
  return HAS(given, rz) || HAS(given, rzi)   ? FE_TOWARDZERO
         : HAS(given, rm) || HAS(given, rmi) ? FE_DOWNWARD
         : HAS(given, rp) || HAS(given, rpi) ? FE_UPWARD
                                             : FE_TONEAREST;
}

static double to_whole(const ptx_instruction *given, double real) {
  switch (direction_of(given)) {
    case FE_TOWARDZERO: return trunc(real);
    case FE_DOWNWARD: return floor(real);
    case FE_UPWARD: return ceil(real);
    default: return HAS(given, rna) ? round(real) : rint(real);
  }
}

static uint64_t narrowed(const ptx_instruction *given, double real) {
  const format of = format_of(given->type);
  const int least = 2 - (1 << (of.exponent_bits - 1)), point = of.digits - 1;
  const uint64_t infinity = ((1ULL << of.exponent_bits) - 1) << point,
                 sign = (uint64_t) !!signbit(real) << (point + of.exponent_bits);
  if (isnan(real)) return infinity | ((1ULL << point) - 1);
  if (isinf(real)) return sign | (infinity - HAS(given, satfinite));
  const int exponent = real != 0 && ilogb(real) > least ? ilogb(real) : least;
  const uint64_t bits = ((uint64_t)(exponent - least) << point) +
                        (uint64_t)fabs(to_whole(given, ldexp(real, point - exponent)));
  if (bits >> point == 0 && flushes(given, 0, given->type)) return sign;
  const bool stops_short = HAS(given, satfinite) || direction_of(given) == FE_TOWARDZERO ||
                           direction_of(given) == (sign ? FE_UPWARD : FE_DOWNWARD);
  return sign | (bits < infinity ? bits : infinity - stops_short);
}

static uint64_t result_of(const ptx_instruction *given, double real) {
  if (HAS(given, sat)) real = real > 0 ? fmin(real, 1) : 0;
  if (HAS(given, relu) && real <= 0) real = 0;
  if (given->type == PTX_f64) return bits_of(real);
  const bool is_usual =
      given->type == PTX_f32 && direction_of(given) == FE_TONEAREST && !HAS(given, rna);
  if (is_usual && fabs(real) >= FLT_MIN && fabs(real) <= FLT_MAX) return bits_of_float((float)real);
  return narrowed(given, real) << (given->type == PTX_tf32 ? 13 : 0);
}

// Arithmetic --------------------------------------------------------------------------------------

// Unlike C's, these take -0 for less than +0.
static double extreme(const ptx_instruction *given, double a, double b, bool greatest) {
  if (isunordered(a, b)) return HAS(given, NaN) ? NAN : isnan(a) ? b : a;
  return (a == b ? signbit(a) != 0 : a < b) != greatest ? a : b;
}

// Out of line, so that it stays between the changes of direction.
__attribute__((noinline)) static double compute(const ptx_instruction *given,
                                                const volatile double *operands) {
  const double a = operands[0], b = operands[1], c = operands[2];
  switch (given->operation) {
    case PTX_DO_add: return a + b;
    case PTX_DO_sub: return a - b;
    case PTX_DO_mul: return a * b;
    case PTX_DO_mad:
    case PTX_DO_fma: return fma(a, b, c);
    case PTX_DO_div: return HAS(given, approx) && fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b;
    case PTX_DO_abs: return fabs(a);
    case PTX_DO_neg: return -a;
    case PTX_DO_min: return extreme(given, a, b, false);
    case PTX_DO_max: return extreme(given, a, b, true);
    case PTX_DO_copysign: return copysign(b, a);
    case PTX_DO_rcp: return 1 / a;
    case PTX_DO_sqrt: return sqrt(a);
    case PTX_DO_rsqrt: return 1 / sqrt(a);
    case PTX_DO_sin: return sin(a);
    case PTX_DO_cos: return cos(a);
    case PTX_DO_lg2: return log2(a);
    case PTX_DO_ex2: return exp2(a);
    case PTX_DO_tanh: return tanh(a);
    default:
      return ptx_is_signed(given->last_type)
                 ? (double)(int64_t)ptx_whole(given->a, given->last_type)
                 : (double)(uint64_t)ptx_whole(given->a, given->last_type);
  }
}

static double computed_towards(int direction, const ptx_instruction *given,
                               const volatile double *operands) {
  fesetround(direction);
  const volatile double result = compute(given, operands);
  fesetround(FE_TONEAREST);
  return result;
}

// A double has over twice a float's digits, so one step rounded to nearest twice is still right.
static double rounded(const ptx_instruction *given, const volatile double *operands) {
  const int direction = direction_of(given);
  const bool is_one_step = given->operation != PTX_DO_fma && given->operation != PTX_DO_mad &&
                           given->operation != PTX_DO_cvt;
  if (direction == FE_TONEAREST && (is_one_step || given->type == PTX_f64))
    return compute(given, operands);
  if (direction == FE_TONEAREST && given->type == PTX_f32 && given->operation != PTX_DO_cvt)
    return fmaf((float)operands[0], (float)operands[1], (float)operands[2]);
  if (given->type == PTX_f64) return computed_towards(direction, given, operands);
  const double below = computed_towards(FE_DOWNWARD, given, operands),
               above = computed_towards(FE_UPWARD, given, operands);
  if (!(below < above)) return direction == FE_DOWNWARD ? below : above;  // which gives 0 its sign
  return bits_of(below) & 1 ? below : above;
}

static bool is_of_class(const ptx_instruction *given, double real) {
  const bool is_tiny = real != 0 && fabs(real) < (given->type == PTX_f64 ? 0x1p-1022 : 0x1p-126);
  if (isnan(real)) return HAS(given, notanumber);
  if (HAS(given, number)) return true;
  if (isinf(real)) return HAS(given, infinite);
  return HAS(given, finite) || (is_tiny ? HAS(given, subnormal) : HAS(given, normal));
}

uint64_t ptx_on_reals(const ptx_instruction *given) {
  const ptx_type type = given->type;
  const volatile double operands[] = {ptx_real(given, given->a, type),
                                      ptx_real(given, given->b, type),
                                      ptx_real(given, given->c, type)};
  return given->operation == PTX_DO_testp ? is_of_class(given, operands[0])
                                          : result_of(given, rounded(given, operands));
}

// Conversions -------------------------------------------------------------------------------------

static uint64_t to_integer(const ptx_instruction *given, double real) {
  const unsigned bits = ptx_bits(given->type);
  if (isnan(real)) return bits == 64 || given->last_type == PTX_f64 ? 1ULL << (bits - 1) : 0;
  return (uint64_t)ptx_clamped((__int128_t)fmax(fmin(to_whole(given, real), 0x1p65), -0x1p65),
                               given->type);
}

uint64_t ptx_convert(const ptx_instruction *given) {
  static const volatile double NONE[3];
  const ptx_type to = given->type, from = given->last_type;
  if (!ptx_is_real(from) && ptx_is_real(to)) return result_of(given, rounded(given, NONE));
  if (!ptx_is_real(from)) {
    const __int128_t whole = ptx_whole(given->a, from);
    return (uint64_t)(HAS(given, sat) ? ptx_clamped(whole, to) : ptx_whole((uint64_t)whole, to));
  }
  const double real = ptx_real(given, given->a, from);
  if (!ptx_is_real(to)) return to_integer(given, real);
  if (isnan(real) && from == PTX_f64 && to == PTX_f16)
    return (given->a >> 48 & 0x8000) | 0x7e00 | (given->a >> 42 & 0x1ff);
  if (isnan(real) && from == PTX_f64 && to == PTX_bf16)
    return (given->a >> 48 & 0x8000) | 0x7fc0 | (given->a >> 45 & 0x3f);
  if (isnan(real) && from == PTX_bf16 && to == PTX_f32) return low_bits(given->a, 16) << 16;
  const bool wants_whole = HAS(given, rni) || HAS(given, rzi) || HAS(given, rmi) || HAS(given, rpi);
  return result_of(given, wants_whole ? to_whole(given, real) : real);
}
