# The supervisor's care for the machine: it keeps memory from running out, and tasks behind a desk's owner.

# Sets `available` and the emergency `floor`, in KiB.
read_memory() {
  { read -r _ total _ && read -r _ available _ && read -r key amount _; } </proc/meminfo
  # Kernels before 3.14 do not say what they could free, so their memory never counts as short.
  if [ "$key" = MemAvailable: ]; then available=$amount; else available=$total; fi
  floor=$((total * 3 / 100))
}

# Arguments: ATTEMPT CAUSE KIB. There is no grace period, in which it would only grow.
condemn() {
  attempt=$1 folder=attempts/$1 scanned=
  has_processes || return
  [ -e "$folder/stop" ] || true >>"$folder/why.$2:$(($3 / 1024))"
  echo KILL 0 >"$folder/warning"
  true >>"$folder/signalled"
  true >>"$folder/stop"
  signal_processes KILL
  hurry 2
}

# Arguments: summed RSS. Sets `excess` to the KiB that the attempt is over its request, and fails if it is not.
# RSS counts a shared page once for each process, so it only tells when the costly PSS is worth reading.
is_over_request() {
  counted=${LABYARD_CGROUPS-}/labyard-$attempt.scope/task/memory.stat
  if [ -e "$counted" ]; then
    # There the kernel holds a strict limit itself.
    [ "$short" -eq 1 ] || return
    excess=$(awk '/^(anon|shmem) / { bytes += $2 } END { printf "%.0f", bytes / 1024 }' "$counted")
    [ $((excess -= memory * 1024)) -gt 0 ]
    return
  fi
  [ "$1" -gt $((memory * 1024)) ] || return
  recall calm_until && [ "$now" -lt "$value" ] && recall calm_below && [ "$1" -le "$value" ] && return 1
  entries=
  for entry in $marked; do [ "${entry%:*}" != "$attempt" ] || entries="$entries $entry"; done
  # shellcheck disable=SC2046,SC2086
  set -- "$1" $(sum_memory proportional $entries)
  excess=$((${3:-0} - memory * 1024))
  [ "$excess" -le 0 ] || return 0
  remember calm_below $(($1 - excess))
  # Forked workers can also grow by copying shared pages, which RSS does not show.
  remember calm_until $((now + (short ? 3 : 30)))
  return 1
}

# Arguments: ATTEMPT RESIDENT-KIB VIRTUAL-KIB.
judge() {
  attempt=$1 folder=attempts/$1
  [ -e "active/$attempt" ] && read_terms && [ "$memory" -gt 0 ] || return
  if [ -s "$folder/resized" ]; then read -r memory virtual <"$folder/resized"; fi
  if [ "$virtual" -gt 0 ] && [ "$3" -gt $((virtual * 1024)) ]; then
    condemn "$1" virtualLimit "$3"
  elif [ $((strict || short)) -eq 1 ] && is_over_request "$2"; then
    if [ "$strict" -eq 1 ]; then
      condemn "$1" memoryLimit $((memory * 1024 + excess))
    elif [ "$excess" -gt "$worst" ]; then
      victim=$1 worst=$excess victim_holds=$((memory * 1024 + excess))
    fi
  fi
}

guard_memory() {
  before=${available-0}
  read_memory
  # Soon enough for a task that takes 2 GiB a second, and sooner while memory is going fast.
  hurry $((10 + (available > floor ? (available - floor) / 200000 : 0)))
  [ $((available - floor)) -gt $((3 * (before - available))) ] || [ "$available" -ge "$before" ] || hurry 2

  # The last victim's memory may still be on its way back.
  short=$((available < floor && now >= ${settled_at:-0})) victim='' worst=0
  [ $((short || limited)) -eq 1 ] || return
  rescan_processes
  scanned=
  # shellcheck disable=SC2046,SC2086
  set -- $(sum_memory resident $marked)
  while [ $# -ge 3 ]; do
    marked=$tracked
    judge "$1" "$2" "$3"
    shift 3
  done
  [ -n "$victim" ] || return

  # Each account has its own guard. The one with the largest excess acts first, and the others then find room.
  delay=$((20 * floor / (floor + 4 * worst)))
  sleep "$((delay / 10)).$((delay % 10))"
  read_memory
  [ "$available" -lt "$floor" ] && condemn "$victim" outOfMemory "$victim_holds" || return
  read_clock
  settled_at=$((now + 3))
}

# nice counts only within a session where autogroups are on, so each session of a task is lowered too.
lower_sessions() {
  [ -n "$humble" ] && [ "$now" -ge "${lower_at:-0}" ] && [ -e /proc/self/autogroup ] || return
  lower_at=$((now + 15)) scanned='' writes=0
  rescan_processes
  files=
  for entry in $marked; do
    case "$humble " in *" ${entry%:*} "*) files="$files /proc/${entry#*:}/autogroup" ;; esac
  done
  # shellcheck disable=SC2013,SC2086
  for file in $(grep -slv 'nice 19$' /dev/null $files); do
    read -r _ _ level <"$file" || continue
    [ "$level" -lt 19 ] || continue
    # Linux takes one such write in 100 ms. The rest wait for the next round, so that the guard does not.
    [ $((writes += 1)) -le 5 ] || { lower_at=0 && return; }
    echo 19 >"$file" || { sleep 0.1 && echo 19 >"$file"; }
  done
}
