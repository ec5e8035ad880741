#!/usr/bin/env bash
# Times whole simulated programs beside plain C loops, and then the commands that users wait for.
# Each figure is a median: of nine rounds, of a peer's five runs or of a command's three. Usage: bench.sh BUILD
set -euo pipefail
build=$(realpath "$1") project=$PWD
umlab=$build/bin/umlab jobs=$project/tests/speed/jobs
cd "$build/speed"
cores=$(taskset -cp $$ | sed "s/.*: //")
export LC_ALL=C POCL_MAX_PTHREAD_COUNT=1

# On one core, unless CORES names more.
seconds() {
  taskset -c "${CORES:-${cores%%[-,]*}}" hyperfine --shell=none --style=none --runs "${RUNS:-5}" --export-json times.json "$(printf '%q ' "$@")" >/dev/null 2>&1
  jq '.results[0].median' times.json
}

peak_mib() {
  command time -f %M -o peak "$@" >/dev/null 2>&1
  echo $(($(<peak) / 1024))
}

# A shared machine's speed drifts, so each round times all four ways, and gives ratios of its own.
job() {
  local one="taskset -c ${cores%%[-,]*}"
  for _ in {1..9}; do
    hyperfine --shell=none --style=none --runs 1 --export-json times.json "$one ./$1_plain $2" "$one ./$1 $2" \
      "env UMLAB_CHECKS=0 $one ./$1 $2" "taskset -c $cores ./$1 $2" >/dev/null 2>&1
    jq -c '[.results[].median] | [.[0], .[1:][] / .[0]]' times.json
  done | jq -sr 'transpose | map(sort[length / 2 | floor]) | @tsv' >medians
  local plain checked unchecked shared
  read -r plain checked unchecked shared <medians
  printf '| %s | %s | %.3f | %.1f | %.1f | %.1f | %s | %s |\n' "$1" "$2" "$plain" "$checked" "$unchecked" "$shared" \
    "$(peak_mib "./$1_plain" "$2")" "$(peak_mib "./$1" "$2")"
}

echo '| Job | Size | Plain C, s | All checks, times that | No checks | All checks, all cores | Plain MiB | Simulated MiB |'
echo '|---|--:|--:|--:|--:|--:|--:|--:|'
for sized in add:16777216 add:1000003 add:80000003 naive:528 summing:528 tiled:528 reduction:10000019 scan:5000011 \
  histogram:10000019 stencil:1500 transpose:3000 bodies:5003 sparse:300007 sort:131072 rows:4001 shuffles:10000019 blur:2001 \
  clusters:500009 particles:1000003 merge:1000003 host_loop:5000011; do
  job "${sized%:*}" "${sized#*:}"
done

# Oclgrind takes hundreds of times longer, so it gets a smaller product.
if [[ -x opencl ]] && ./opencl naive 16; then
  printf '\n| Product | Side | Simulated, s | Peer | Its time, s |\n|---|--:|--:|---|--:|\n'
  for kernel in naive tiled; do
    printf '| %s | 528 | %.3f | PoCL, one thread, no checks | %.3f |\n' $kernel "$(seconds ./$kernel 528)" \
      "$(seconds ./opencl $kernel 528)"
    ! command -v oclgrind >/dev/null || printf '| %s | 112 | %.3f | Oclgrind, --data-races | %.3f |\n' $kernel \
      "$(seconds ./$kernel 112)" "$(RUNS=1 seconds oclgrind --num-threads 1 --data-races ./opencl $kernel 112)"
  done
fi

# A class in which everyone hands in the solution of the first exercise.
class_of() {
  rm -rf "class$1"
  for student in $(seq "$1"); do
    mkdir -p "class$1/$student" && cat "$project"/lessons/exercises/solutions/01_*.cu - \
      <<<"// $student" >"class$1/$student/$(basename "$project"/lessons/exercises/solutions/01_*.cu)"
  done
}

# An export of Nsight Systems with that many migrations.
recording_of() {
  rm -f "run$1.sqlite"
  { cat "$project/tests/view/export.sql" && echo "INSERT INTO move SELECT 20 + value, 11 + value / 512 % 2, 2,
    value % 512 * 64, 64 FROM generate_series(0, $1);"; } | sqlite3 -bail "run$1.sqlite"
}

# command_row NAME INPUT ARGUMENT..
command_row() {
  printf '| %s | %s | %.2f |\n' "$1" "$2" "$(CORES=$cores RUNS=3 seconds "$umlab" "$1" "${@:3}")"
}

printf '\n| Command | Input | Seconds |\n|---|---|--:|\n'
for side in 100 1500; do
  for name in sim advise compare; do command_row $name "stencil, side $side" "$jobs/stencil.cu" -- $side; done
done
command_row check 'one exercise' 01 "$project/lessons/exercises/solutions"
command_row check 'every exercise' "$project/lessons/exercises/solutions"
for students in 2 20; do class_of $students && command_row grade "$students students" "class$students"; done
for moves in 1000 300000; do recording_of $moves && command_row view "$moves migrations" "run$moves.sqlite"; done
