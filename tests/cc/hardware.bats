#!/usr/bin/env bats
# GPU code computes what a GPU computes. Each NAME.txt is what an H100 or an H200 printed for NAME.cu.
load common

as_on_gpu() {
  umcc "${@:2}" "$BATS_TEST_DIRNAME/$1.cu"
  ./a.out | diff - "$BATS_TEST_DIRNAME/$1.txt"
}

@test "conversions and shifts, optimised or not" {
  as_on_gpu conversions
  as_on_gpu conversions -G
}

@test "a float's NaN, computed or only moved" {
  as_on_gpu nans
  as_on_gpu nans -G
}

@test "intrinsics and fused products" {
  as_on_gpu intrinsics
}

@test "PTX's arithmetic" {
  as_on_gpu ptx
}

@test "active lanes, and PTX that involves memory or other lanes" {
  as_on_gpu warps
  as_on_gpu warps -G
}

@test "any other instruction is refused by name, at its line" {
  printf '\n__global__ void k(int *p) { asm("wgmma.fence.sync.aligned;"); }\n' >my.cu
  refused 1 "my.cu:2: error: " umcc -c my.cu
  [[ $output == *wgmma.fence.sync.aligned* ]]
}
