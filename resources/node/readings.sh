# Requests that measure the node. They print what they find, and the controller parses it.

# Prints /proc as "PATH:LINE".
on_read() {
  [ -d active ] || ! echo "Labyard's folder has been deleted" || return
  signal_supervisor 0 || start_supervisor
  echo devices /sys/block/*/device /sys/class/net/*/device
  grep -sHv '^intr ' /proc/uptime /proc/stat /proc/loadavg /proc/meminfo /proc/diskstats /proc/net/dev \
    /proc/pressure/cpu /proc/pressure/memory /proc/pressure/io
  lingers

  set -- active/[0-9]*
  [ -e "$1" ] || return 0
  read_clock
  rescan_processes
  echo "marked$marked"
  set -- "$LABYARD_CGROUPS"/labyard-*.scope/task/memory.stat
  files=
  for entry in $marked; do
    process=/proc/${entry#*:}
    files="$files $process/stat $process/status $process/io"
  done
  # shellcheck disable=SC2086
  grep -asHE '\) [A-Za-z] |^(VmRSS|RssAnon|RssShmem|read_bytes|write_bytes):|^(anon|shmem) ' "$@" $files
  return 0
}

# What this account can enforce here, and how fast the node's devices are.
on_abilities() {
  for tool in ionice taskset; do
    if command -v "$tool" >/dev/null; then echo "tool $tool"; fi
  done
  "$scripts/srun" true 2>/dev/null || [ ! -e "$scripts/srun" ] || echo noexec
  grep -sH '^Cpus_allowed_list:' /proc/self/status
  grep -sH . /sys/block/*/queue/rotational /sys/block/*/queue/scheduler /sys/class/net/*/speed \
    /sys/fs/cgroup/user.slice/cgroup.subtree_control
  echo devices /sys/block/*/device /sys/class/net/*/device
  on_systemd
}

# Arguments: NAME, then its own. Whatever is slow or can hang answers later, in events "probe NAME LINE" and a last
# "probed NAME". A hung one may be unkillable, so no second copy starts until its output has closed.
on_probe() {
  eval "running=\${probing_$1-}"
  [ -n "$running" ] || { read -r running <"probe.$1"; } 2>/dev/null
  if is_alive "$running"; then echo busy && return; fi
  # This makes the shell forget those that have ended.
  jobs >/dev/null
  (
    name=$1 && shift
    output=$("probe_$name" "$@" 2>&1)
    set -f
    IFS=$newline
    for line in $output; do printf 'probe %s %.1000s\n' "$name" "$line"; done
    echo "probed $name"
  ) >&4 2>&4 3>&- &
  identify $! || return 0
  eval "probing_$1=$identity"
  # For the agent of the next connection.
  overwrite "probe.$1" "$identity"
  return 0
}

probe_disk() {
  exec df -Pk .
}

# Arguments: words "ATTEMPT:PID".
probe_shares() {
  sum_memory proportional "$@"
}

# Arguments: pids.
print_accounts() {
  for pid; do set -- "$@" "/proc/$pid" && shift; done
  [ $# -eq 0 ] || timeout -s KILL 10 stat -c 'account %n %U' "$@" 2>/dev/null
}

# The processes that have used a second of CPU or hold 10,000 pages.
probe_census() {
  read_clock
  echo "uptime $uptime"
  grep -m 1 '^KernelPageSize:' /proc/self/smaps
  found=$(grep -ashE '\) [A-Za-z] (([^ ]+ ){10,13}[0-9]{3,} |([^ ]+ ){20}[0-9]{5,} )' /proc/[0-9]*/stat)
  printf '%s\n' "$found"
  set -f
  IFS=$newline
  for line in $found; do set -- "$@" "${line%% *}"; done
  print_accounts "$@"
}

# Arguments: SECONDS CARD-FIELDS PROCESS-FIELDS, the last starting with the pid.
probe_gpus() {
  command -v nvidia-smi >/dev/null || return 0
  timeout -s KILL "$1" nvidia-smi --query-gpu="$2" --format=csv,noheader,nounits
  code=$?
  echo "status $code"
  [ "$code" -ne 137 ] || return
  found=$(timeout -s KILL "$1" nvidia-smi --query-compute-apps="$3" --format=csv,noheader,nounits 2>&1)
  printf '%s\nstatus %s\n' "$found" $?
  set -f --
  IFS=$newline files=
  for line in $found; do
    case ${line%%,*} in '' | *[!0-9]*) ;; *) set -- "$@" "${line%%,*}" ;; esac
  done
  for pid; do files=$files$newline/proc/$pid/limits; done
  # shellcheck disable=SC2086
  [ $# -eq 0 ] || grep -sH '^Max file locks' $files
  print_accounts "$@"
}
