# Runs one attempt and records how it ended. Only a parent learns an exit code, hence one for each attempt.
# Arguments: ATTEMPT BOOT-TIME [yes|inside], the last for a cgroup. The order comes in the environment,
# which other accounts cannot read.

attempt=$1 boot_time=$2 cgroup=
folder=$PWD/attempts/$attempt

if [ "$3" = yes ]; then
  $in_scope --slice=labyard.slice --unit="labyard-$attempt" --property=Delegate=yes sh "$0" "$1" "$2" inside
  # Where systemd would not start it, it runs without a cgroup.
  if [ -e "$folder/contained" ] || [ ! -e "$folder/claim" ]; then exit; fi
elif [ "$3" = inside ]; then
  true >"$folder/contained" || exit
  cgroup=$LABYARD_CGROUPS/labyard-$attempt.scope
fi

set -f
IFS=$LABYARD_SEPARATOR
# shellcheck disable=SC2086
set -- $LABYARD_ORDER
IFS=$blanks
boot=$2 terms=$3 cores=$4 log_bytes=$5 job=$6 member=$7 workdir=${8:-$folder/work} shell_line=$9
set +f
unset LABYARD_ORDER LABYARD_SEPARATOR
shift 9

# Arguments: the supervisor's terms.
confine() {
  memory=$3 strict=$4 lowered=$6
  [ -z "$cores" ] || taskset -p -c "$cores" $$
  if [ "$lowered" -eq 1 ]; then
    ionice -c 3 -p $$
    # Debian's BusyBox has no nice.
    command -v nice || renice -n 19 -p $$
    # Linux takes one such write in 100 ms, so the supervisor makes up for those that fail.
    echo 19 >/proc/self/autogroup
  fi
  [ -n "$cgroup" ] || return 0
  for weight in cpu io; do echo $((lowered ? 1 : 100)) >"$LABYARD_CGROUPS/$weight.weight"; done
  # The task gets a cgroup apart from its runner, which must outlive it.
  mkdir "$cgroup/runner" "$cgroup/task" && echo $$ >"$cgroup/runner/cgroup.procs" || return
  echo +memory >"$cgroup/cgroup.subtree_control" && [ "$strict" -eq 1 ] || return
  echo "${memory}M" >"$cgroup/task/memory.max"
  echo 0 >"$cgroup/task/memory.swap.max"
  echo 1 >"$cgroup/task/memory.oom.group"
}

# Arguments: NAME=VALUE..., an empty field, then the program and its arguments, or a shell line's $0, $1 and so on.
become_task() {
  mark_as "$attempt"
  {
    [ -z "$cgroup" ] || echo 0 >"$cgroup/task/cgroup.procs"
    # Should memory run out faster than the guard can act, the kernel takes a task and not someone's own work.
    echo 500 >/proc/self/oom_score_adj
  } 2>/dev/null
  cd "$workdir" || exit
  # Looked up before the task's own PATH applies.
  LABYARD_NICE='' LABYARD_LINE=$shell_line
  if [ "$lowered" -eq 1 ]; then LABYARD_NICE=$(command -v nice); fi
  unset LC_ALL LABYARD_CGROUPS XDG_RUNTIME_DIR
  command eval "unset LABYARD_ENVIRONMENT; $LABYARD_ENVIRONMENT" 2>/dev/null
  while [ -n "$1" ]; do
    export "${1?}"
    shift
  done
  shift
  if [ -n "$LABYARD_LINE" ]; then
    set -- -c "$LABYARD_LINE" "$@"
    # Started from sshd, bash would read .bashrc without --norc.
    if [ -x /bin/bash ]; then set -- /bin/bash --norc "$@"; else set -- /bin/sh "$@"; fi
  fi
  command -v -- "$1" >/dev/null || ! printf '%s: program not found\n' "$1" || exit 127
  [ -z "$LABYARD_NICE" ] || exec "$LABYARD_NICE" -n 19 "$@"
  exec "$@"
}

# On a full disk the result waits here until there is room for it.
record() {
  until finish "$attempt" "$1"; do
    [ -d "$folder" ] || exit
    sleep 5
  done
  exit
}

witness() {
  trap : HUP INT QUIT TERM USR1 USR2
  (become_task "$@") 2>&1
  code=$? cause=exited
  exec >/dev/null
  identify self
  cpu_ticks=$child_ticks

  if [ -e "$folder/signalled" ]; then
    cause=cancelled
    for why in "$folder"/why.*; do [ ! -e "$why" ] || cause=${why##*/why.}; done
    # The attempt keeps its resources until the last of its processes is gone.
    while scan_processes && find_processes "$attempt"; do sleep 0.2; done
  elif [ -n "$cgroup" ] && [ "$code" -ne 0 ] && grep -qs '^oom [1-9]' "$cgroup/task/memory.events"; then
    cause=memoryLimit
  fi
  read_clock
  result="$cause $code $boot $boot_time $started $uptime $cpu_ticks"
  echo "$result" >"$folder/exited" || record "$result"
}

# A task that signals its whole group must not take its witnesses with it.
trap : HUP INT QUIT TERM USR1 USR2

read_clock
started=$uptime
printf '%s\n' $$ "boot $boot" "started $started" "job $job" "member $member" >"$folder/runner"

if [ -e "$folder/stop" ] || [ -e "$folder/result" ]; then record "cancelled - - - - - -"; fi
if [ ! -d "$workdir" ] || [ ! -x "$workdir" ]; then record "noFolder - - - - - -"; fi

# shellcheck disable=SC2086
confine $terms
witness "$@" </dev/null | keep_log "$folder/log" "$log_bytes"
[ ! -s "$folder/result" ] || exit
read -r result <"$folder/exited" || result="vanished - - - - - -"
record "$result"
