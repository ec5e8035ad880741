// What write_kernels.py puts around its kernels: their arrays, their variables and their launches.
#ifndef TESTS_SIM_RANDOM_KERNELS_H
#define TESTS_SIM_RANDOM_KERNELS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { ELEMENTS = 1 << 19, MOST_THREADS = 128, MOST_BLOCKS = 24, BINS = 16, HALF = 1 << 13 };

struct mixed {
  int small[2];
  double large[2];
};

#define KERNEL(name)                                                                        \
  __global__ void name(const int *in, const float *reals, const float4 *quads,              \
                       const int *half_written, int *out, int *spare, unsigned char *marks, \
                       float4 *corners, double *totals, int *bins, float *sums,             \
                       struct mixed given, int n)
KERNEL(any_kernel);
typedef decltype(&any_kernel) kernel;

#define THREADS ((int)(blockDim.x * blockDim.y))
#define BEGIN                                                                      \
  __shared__ int tile[MOST_THREADS], tally[8], half_set[2];                        \
  const int t = (int)(threadIdx.y * blockDim.x + threadIdx.x);                     \
  const int i = (int)blockIdx.x * THREADS + t;                                     \
  const unsigned char *bytes = (const unsigned char *)in;                          \
  const short *shorts = (const short *)in;                                         \
  const long long *longs = (const long long *)quads;                               \
  int *peaks = bins + BINS, *tickets = bins + 2 * BINS, *counts = bins + 3 * BINS; \
  int u = i, v = in[i], w = 1, row[4] = {0};                                       \
  struct mixed own = {{1, 2}, {3, 4}};                                             \
  float x = reals[t], y = 2;                                                       \
  tile[t] = v;                                                                     \
  if (t < 8) tally[t] = 0;                                                         \
  __syncthreads()
#define END \
  out[i] += \
      u + v + w + row[t & 3] + own.small[t & 1] + (int)own.large[n & 1] + __float_as_int(x + y)

__constant__ int weights[5] = {3, 1, 4, 1, 5};

static inline __device__ float lengthen(float4 quad) {
  return quad.x + quad.w;
}

template <class T>
static T *make_array(size_t count, int kind) {
  T *made = nullptr;
  if (kind % 4 == 0) cudaMalloc(&made, count * sizeof(T));
  if (kind % 4 == 1) cudaMallocHost(&made, count * sizeof(T));
  if (kind % 4 >= 2) cudaMallocManaged(&made, count * sizeof(T));
  cudaMemset(made, 0, count * sizeof(T));
  return made;
}

template <class T>
static T *make_input(size_t count, int kind) {
  T *made = make_array<T>(count, kind), *values = (T *)malloc(count * sizeof(T));
  for (size_t i = 0; i < count; i++) values[i] = (T)(i * 2654435761U % 1009);
  cudaMemcpy(made, values, count * sizeof(T), cudaMemcpyDefault);
  free(values);
  return made;
}

static inline void print_hash(const void *array, size_t bytes) {
  unsigned char *copy = (unsigned char *)malloc(bytes);
  uint64_t hash = 0;
  cudaMemcpy(copy, array, bytes, cudaMemcpyDefault);
  for (size_t i = 0; i < bytes; i++) hash = hash * 31 + copy[i];
  printf("%llx\n", (unsigned long long)hash);
  free(copy);
}

static inline int run(const kernel *all, int number, int oddities) {
  const dim3 shapes[] = {dim3(128), dim3(16, 4), dim3(40), dim3(64), dim3(6, 16)};
  const size_t room = MOST_THREADS * MOST_BLOCKS + 1;
  const int *in = make_input<int>(ELEMENTS, number < oddities ? 2 : number / 2);
  const float *reals = make_input<float>(4 * ELEMENTS, 2);
  int *half_written = nullptr, *out = make_array<int>(room, number);
  int *bins = make_array<int>(4 * BINS, number / 3), *spare = make_array<int>(2 * HALF, 2);
  unsigned char *marks = make_array<unsigned char>(room, number / 5);
  float4 *corners = make_array<float4>(room, 2);
  double *totals = make_array<double>(2 * room, 2);
  float *sums = make_array<float>(2, 0);
  cudaMalloc(&half_written, 4000 * sizeof(int));
  cudaMemset(half_written, 1, 2000 * sizeof(int));
  for (int launch = 0; launch < 2; launch++)
    all[number]<<<MOST_BLOCKS - number % 13, shapes[number % (number < oddities ? 2 : 5)]>>>(
        in, reals, (const float4 *)reals, half_written, out, spare, marks, corners, totals, bins,
        sums, {{5, 6}, {7, 8}}, 333);
  print_hash(out, room * sizeof *out), print_hash(bins, 4 * BINS * sizeof *bins);
  print_hash(marks, room), print_hash(corners, room * sizeof *corners);
  print_hash(totals, 2 * room * sizeof *totals), print_hash(sums, 2 * sizeof *sums);
  return 0;
}

#endif
