// Each job is written as a beginner would. umcc builds it with its kernels, and a C compiler with
// the plain loops beside them. Its argument is its size, and its status says whether it was right.
#ifndef TESTS_SPEED_JOBS_JOB_H
#define TESTS_SPEED_JOBS_JOB_H

#include <stdlib.h>

enum { THREADS = 256 };

static inline int size_from(int argc, char **argv) {
  if (argc != 2) exit(2);
  return (int)strtol(argv[1], NULL, 10);
}

static inline void *allocate(int count, size_t item_bytes) {
  void *memory = NULL;
#ifdef __CUDACC__
  cudaMallocManaged(&memory, (size_t)count * item_bytes);
#else
  memory = calloc((size_t)count, item_bytes);
#endif
  if (!memory) exit(2);
  return memory;
}

#define ARRAY(type, count) ((type *)allocate(count, sizeof(type)))

// The plain loops stay out of line, so that the compiler cannot merge them with the filling.
#ifdef __CUDACC__
#define EITHER static inline __device__
#define PLACE ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define RUN(kernel, count, ...)                                                   \
  (kernel<<<(unsigned)((count) + THREADS - 1) / THREADS, THREADS>>>(__VA_ARGS__), \
   cudaDeviceSynchronize())
#else
#define EITHER static inline
#define PLAIN __attribute__((noinline)) static void
#define RUN(kernel, count, ...) kernel(__VA_ARGS__)
#endif

#endif
