// Runs `compute` on every triple of some awkward numbers, and prints a hash of each case's answers.
// With a file's name, it also writes all the answers there.
#ifndef TESTS_CC_ANSWERS_H
#define TESTS_CC_ANSWERS_H

#include <stdio.h>
#include <string.h>

typedef unsigned long long u64;
enum { VALUES = 16, TRIPLES = VALUES * VALUES * VALUES, MOST_CASES = 512, NAME_BYTES = 64 };

// One operand, as each type.
struct operand {
  u64 l;
  double d;
  unsigned r;
  float f;
  unsigned short h;
};

struct sheet {
  char names[MOST_CASES][NAME_BYTES];
  u64 answers[MOST_CASES][TRIPLES];
};

// A NaN's other bits are for nans.cu.
struct writer {
  sheet *to;
  unsigned triple, row;

  __device__ __noinline__ void put_bits(const char *name, u64 bits) {
    for (int i = 0; triple == 0 && i < NAME_BYTES - 1 && name[i]; i++) to->names[row][i] = name[i];
    to->answers[row++][triple] = bits;
  }
  template <class Whole>
  __device__ void put(const char *name, Whole whole) {
    put_bits(name, (u64)whole);
  }
  __device__ void put(const char *name, float real) {
    put_bits(name, real == real ? __float_as_uint(real) : ~0ULL);
  }
  __device__ void put(const char *name, double real) {
    put_bits(name, real == real ? (u64)__double_as_longlong(real) : ~0ULL);
  }
};

#define CASE(...) out.put(#__VA_ARGS__, __VA_ARGS__);

__device__ void compute(writer &out, operand a, operand b, operand c);

__global__ void compute_all(const operand *values, sheet *to) {
  const unsigned triple = blockIdx.x * blockDim.x + threadIdx.x;
  writer out = {to, triple, 0};
  compute(out, values[triple % VALUES], values[triple / VALUES % VALUES],
          values[triple / VALUES / VALUES]);
}

static const operand OPERANDS[VALUES] = {
    {0, 0.0, 0, 0.0F, 0},
    {1, -0.0, 1, -0.0F, 0x8000},
    {~0ULL, 1.0, ~0U, 1.0F, 0x3c00},
    {1ULL << 63, -1.5, 1U << 31, -1.5F, 0xbe00},
    {~0ULL >> 1, 2.5, ~0U >> 1, 2.5F, 0x4100},
    {31, 0.1, 31, 0.1F, 0x2e66},
    {32, -1.0 / 3, 32, -1.0F / 3, 0xb555},
    {64, 1e308, 8, 3e38F, 0x7bff},
    {0xffffffff, -5e-324, 0x00ff8001, -1e-45F, 0x8001},
    {1ULL << 32, 2e-308, 0x80017f80, 1e-38F, 0x03ff},
    {0x0123456789abcdef, HUGE_VAL, 0x12345678, HUGE_VALF, 0x7c00},
    {0xfedcba9876543210, NAN, 0xfedcba98, NAN, 0x7fff},
    {0x20000000000001, 4294967295.5, 0x1000001, 16777215.0F, 0x67ff},
    {0xdeadbeefcafef00d, -9.3e18, 0xdeadbeef, -2147483904.0F, 0xfc00},
    {5, 1 + 0x1p-30, 5, 1 + 0x1p-12F, 0x3c01},
    {-7ULL, 70000.123456789, -7U, 70000.125F, 0x5a43},
};

int main(int argc, char **argv) {
  static sheet filled;
  operand *values = NULL;
  sheet *on_gpu = NULL;
  cudaMalloc(&values, sizeof OPERANDS);
  cudaMalloc(&on_gpu, sizeof filled);
  cudaMemset(on_gpu, 0, sizeof filled);
  cudaMemcpy(values, OPERANDS, sizeof OPERANDS, cudaMemcpyHostToDevice);
  compute_all<<<TRIPLES / 64, 64>>>(values, on_gpu);
  if (cudaMemcpy(&filled, on_gpu, sizeof filled, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  for (int row = 0; *filled.names[row]; row++) {
    u64 hash = 0;
    for (const u64 answer : filled.answers[row])
      hash = (hash ^ hash >> 29 ^ answer) * 0x9e3779b97f4a7c15;
    printf("%08llx %s\n", hash >> 32, filled.names[row]);
  }
  FILE *file = argc > 1 ? fopen(argv[1], "wb") : NULL;
  return file && (fwrite(&filled, sizeof filled, 1, file) != 1 || fclose(file) != 0);
}

#endif
