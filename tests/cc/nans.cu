// The bits of a float that is not a number. nans.txt is what an H200 printed.
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BLOCKS = 40, THREADS = 64, PLACES = BLOCKS * THREADS, MOST_CASES = 16 };

struct operands {
  float zero, one, infinity, plus, minus;  // the last two are NaNs
};

static __device__ float sum_from(float start, float term, int count) {
  for (int i = 0; i < count; i++) start += term;
  return start;
}

#define FOR_EACH_CASE(DO)              \
  DO(zero / zero);                     \
  DO(infinity - infinity);             \
  DO(sqrtf(-one));                     \
  DO(logf(-one));                      \
  DO(plus);                            \
  DO(minus);                           \
  DO(plus + minus);                    \
  DO(one - plus * one);                \
  DO(floorf(minus));                   \
  DO(copysignf(one, zero / zero));     \
  DO(one > zero ? minus : one + plus); \
  DO(one < zero ? minus : one + plus); \
  DO(sum_from(minus, one, (int)zero)); \
  DO(sum_from(minus, one, 3 * (int)one))

__global__ void compute(const operands *all, float *out) {
  const unsigned place = blockIdx.x * blockDim.x + threadIdx.x;
  const auto [zero, one, infinity, plus, minus] = all[place];
  out += place;
#define STORE(...) *out = __VA_ARGS__, out += PLACES
  FOR_EACH_CASE(STORE);
}

// Blocks run in different ways here, and must all agree.
static void print(const char *name, const unsigned *bits) {
  const bool agree = memcmp(bits, bits + 1, (PLACES - 1) * sizeof *bits) == 0;
  printf("%s: %08x%s\n", name, bits[0], agree ? "" : ", and others");
}

int main(void) {
  static operands given[PLACES];
  static unsigned bits[MOST_CASES][PLACES];
  for (operands &each : given) each = {0, 1, INFINITY, nanf("5"), -nanf("6")};
  operands *all;
  float *out;
  cudaMalloc(&all, sizeof given);
  cudaMalloc(&out, sizeof bits);
  cudaMemset(out, 0, sizeof bits);
  cudaMemcpy(all, given, sizeof given, cudaMemcpyHostToDevice);
  compute<<<BLOCKS, THREADS>>>(all, out);
  cudaMemcpy(bits, out, sizeof bits, cudaMemcpyDeviceToHost);
  int row = 0;
#define PRINT(...) print(#__VA_ARGS__, bits[row++])
  FOR_EACH_CASE(PRINT);
  return 0;
}
