#!/usr/bin/env bats
# The quick paths only prove that the plain one has nothing to say, and partners change no answer.

# Addresses differ from run to run, and so does what lies beyond an array.
outcome() {
  UMLAB_STATS=stats.json ./program "$1" >results 2>messages || true
  sed -E 's/0x[0-9a-f]+//g' messages
  jq -S . stats.json
  grep -q 'out of bounds' messages || cat results
}

@test "counts, times, results and diagnoses are those of the plain path, on any number of cores" {
  "$BUILD/bin/umcc" tests/sim/quick_paths.cu -o "$BATS_TEST_TMPDIR/program"
  cd "$BATS_TEST_TMPDIR"
  for seed in $(seq "${SEEDS:-50}"); do
    echo "seed $seed"
    outcome "$seed" >quick
    UMSIM_PLAIN_PATH=1 outcome "$seed" | diff - quick
    UMSIM_PARTNERS=$((1 + seed % 3)) outcome "$seed" | diff - quick
    cat quick >>all
  done
  for kind in 'race' 'out of bounds' 'written' '"errors": 0'; do grep -q "$kind" all; done
}

@test "so are those of random kernels, many of whose blocks run in lockstep" {
  local count=${KERNELS:-40}
  python3 tests/sim/write_kernels.py "${SEED:-1}" "$count" >"$BATS_TEST_TMPDIR/random.cu"
  cd "$BATS_TEST_TMPDIR"
  "$BUILD/bin/umcc" -w random.cu -o program
  for kernel in $(seq 0 $((count - 1))); do
    echo "kernel $kernel"
    LOCKSTEP_FILE=others UMSIM_PLAIN_PATH=1 outcome "$kernel" >plain
    LOCKSTEP_FILE=others UMSIM_PARTNERS=1 outcome "$kernel" | diff plain -
    LOCKSTEP_FILE=won outcome "$kernel" | diff plain -
    cat plain >>all
  done
  for kind in 'race' '"errors": 0'; do grep -q "$kind" all; done
  if [[ $(uname -m) != x86_64 ]] || grep -qw avx2 /proc/cpuinfo; then
    (($(grep -cvx 0 won) > count / 3))
  fi
}
