#!/usr/bin/env bats
# The quick paths only prove that the plain one has nothing to say, and partners change no answer.

build() {
  cc -c -Iinclude -Isrc -Isrc/sim/include tests/sim/visit_printer.c -o "$BATS_TEST_TMPDIR/printer.o"
  "$BUILD/bin/umcc" -w "$1" "$BATS_TEST_TMPDIR/printer.o" -Xlinker --wrap=umsim.work_submit \
    -o "$BATS_TEST_TMPDIR/program"
  cd "$BATS_TEST_TMPDIR" || return
}

# Addresses differ from run to run, and so does what lies beyond an array.
outcome() {
  : >visits
  UMLAB_STATS=stats.json ./program "$1" >results 2>messages || true
  sed -E 's/0x[0-9a-f]+//g' messages
  cat stats.json visits
  grep -q 'out of bounds' messages || cat results
}

# Runs the program with each of those arguments in all three ways.
compare_paths() {
  local number
  for number; do
    echo "argument $number"
    UMSIM_PLAIN_PATH=1 outcome "$number" >plain
    UMSIM_PARTNERS=$((1 + number % 3)) outcome "$number" | diff plain - | head -20 | (! grep .)
    outcome "$number" | diff plain - | head -20 | (! grep .)
    cat plain >>all
    cat blocks >>all_blocks
  done
  for kind in 'race' 'out of bounds' 'written' '"errors": *0' ' bytes$'; do grep -q "$kind" all; done
  if [[ $(uname -m) != x86_64 ]] || grep -qw avx2 /proc/cpuinfo; then
    (($(grep -cvx 0 all_blocks) > $# / 4))
  fi
}

@test "counts, times, results and diagnoses are those of the plain path, on any number of cores" {
  build tests/sim/quick_paths.cu
  compare_paths {1..50}
}

@test "so are those of random kernels" {
  python3 tests/sim/write_kernels.py "${SEED:-1}" 84 >"$BATS_TEST_TMPDIR/random.cu"
  build "$BATS_TEST_TMPDIR/random.cu"
  compare_paths {0..83}
}
