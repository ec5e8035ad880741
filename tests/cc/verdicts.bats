#!/usr/bin/env bats
# umcc rejects what nvcc rejects, and nothing else. `make test-verdicts` asks nvcc itself.
load common

@test "each line that nvcc rejects gets its error, and no other line does" {
  cp "$BATS_TEST_DIRNAME/verdicts/rejected.txt" my.cu
  run -1 umcc --extended-lambda -c my.cu
  local line text wrong=
  while IFS=: read -r line text; do
    grep "^my.cu:$line: error: " <<<"$output" | grep -qF -- "${text##*// no: }" || wrong+=" $line"
  done < <(grep -n '// no: ' my.cu)
  while read -r line; do
    sed -n "${line}p" my.cu | grep -qE '// (no: |also)' || wrong+=" $line"
  done < <(grep -E ': (error|warning): ' <<<"$output" | cut -d: -f2)
  echo "wrong lines:$wrong"
  [[ -z $wrong && $output == *'nvcc rejects this too'* && ! -e my.o ]]
}

@test "what nvcc accepts compiles without a word" {
  run -0 umcc -O0 --extended-lambda -x cu "$BATS_TEST_DIRNAME/verdicts/accepted.txt"
  [[ -z $output ]]
}

@test "the options that an error names work" {
  cat >my.cu <<'END'
#include <utility>
template <class Work> __global__ void run(Work work) { work(); }
int main() {
  run<<<1, 1>>>([] __device__ {
    printf("%d", std::make_pair(4, 2).first); });
  cudaDeviceSynchronize();
}
END
  run -1 umlab sim my.cu
  [[ $output == *'my.cu:4: error: '*--extended-lambda*'my.cu:5: error: '*--expt-relaxed-constexpr* ]]
  run -0 umcc my.cu --extended-lambda --expt-relaxed-constexpr
  [[ -z $output && $(./a.out) == 4 ]]
}

@test "what nvcc accepts but nobody means gets a warning or a note" {
  cat >my.cu <<'END'
int host() { return 1; }
__host__ __device__ int both() { return host(); } __global__ void k() { both(); }
template <class Work> __global__ void run(Work work) { work(); }
struct Field { int *cells;
  void clear() { run<<<1, 1>>>([=] __device__ { *cells = 0; }); }
  void fill() { run<<<1, 1>>>([=, *this] __device__ { *cells = 1; }); } };
void fill(float *x, int *n) {
  cudaMemset(x, 1.5f, 4);
  cudaMemsetAsync(n, 1, 4);
  cudaMemset(n, 1000000, 4);
}
END
  run -0 umcc -c my.cu --extended-lambda
  [[ $(cut -d: -f2,3 <<<"$output" | sort -n | xargs) == '1: note 2: warning 5: note 8: warning 9: note 10: note' ]]
  [[ $output == *'*this'* && $output == *'every byte'* ]]
}

@test "a qualifier may follow extern \"C\" with no space, as with nvcc" {
  sed -i 's/^__global__/extern "C"&/; s/<<</<< </' my.cu
  umcc my.cu
  [[ $(./a.out) == '42 on'* ]]
}
