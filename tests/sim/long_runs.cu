// Takes long, or much memory, in the way that its argument names.
#include <stdio.h>

#include <string>
#include <vector>

__global__ void churn(int *values, int rounds) {
  for (int round = 0; round < rounds; round++) values[threadIdx.x] += round;
}

__global__ void sweep(const int *values, int rounds, int *total) {
  int sum = 0;
  for (int round = 0; round < rounds; round++) {
    sum += values[(round * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x];
    __syncthreads();
  }
  atomicAdd(total, sum);
}

static void use_many_streams() {
  std::vector<cudaStream_t> streams(20000);
  int *values;
  cudaMalloc(&values, streams.size() * sizeof(int));
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  for (int round = 0; round < 2; round++) {
    for (cudaStream_t stream : streams) churn<<<1, 1, 0, stream>>>(values, 0);
    churn<<<1, 1>>>(values, 0);
  }
}

static void allocate_often() {
  for (int round = 0; round < 30000; round++) {
    int *value;
    cudaMallocManaged(&value, sizeof *value);
    *value = 0;
    churn<<<1, 1>>>(value, 1);
    cudaFree(value);
  }
}

int main(int, char **argv) {
  enum { BLOCKS = 512, THREADS = 128, ROUNDS = 48, N = BLOCKS * THREADS * ROUNDS };
  const std::string way = argv[1];
  int *values, *total;
  cudaMallocManaged(&values, N * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  for (int i = 0; i < N; i++) values[i] = 1;
  puts("started");
  fflush(stdout);
  if (way == "sweep") sweep<<<BLOCKS, THREADS>>>(values, ROUNDS, total);
  if (way == "hours") sweep<<<dim3(1 << 30, 100), THREADS>>>(values, 0, total);
  if (way == "allocations") allocate_often();
  if (way == "streams") use_many_streams();
  return cudaDeviceSynchronize();
}
