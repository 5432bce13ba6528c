# Runs one attempt and records how it ended. Only a parent learns an exit code, hence one for each attempt.
# Arguments: ATTEMPT BOOT-TIME. The order comes in the environment, which other accounts cannot read.

attempt=$1 boot_time=$2
folder=$PWD/attempts/$attempt

set -f
IFS=$LABYARD_SEPARATOR
# shellcheck disable=SC2086
set -- $LABYARD_ORDER
IFS=$blanks
set +f
unset LABYARD_ORDER LABYARD_SEPARATOR
boot=$2 job=$5 member=$6 workdir=${7:-$folder/work} shell_line=$8
shift 8

# Arguments: NAME=VALUE..., an empty field, then the program and its arguments if there is no shell line.
become_task() {
  mark_as "$attempt"
  cd "$workdir" || exit
  if [ -n "$shell_line" ]; then
    # Started from sshd, bash would read .bashrc without --norc.
    if [ -x /bin/bash ]; then set -- "$@" /bin/bash --norc; else set -- "$@" /bin/sh; fi
    set -- "$@" -c "$shell_line"
  fi
  unset LC_ALL
  command eval "unset LABYARD_ENVIRONMENT; $LABYARD_ENVIRONMENT" 2>/dev/null
  while [ -n "$1" ]; do
    export "${1?}"
    shift
  done
  shift
  command -v -- "$1" >/dev/null || ! printf '%s: program not found\n' "$1" || exit 127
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
    if [ -e "$folder/overdue" ]; then cause=timeLimit; else cause=cancelled; fi
    # The attempt keeps its resources until the last of its processes is gone.
    while scan_processes && find_processes "$attempt"; do sleep 0.2; done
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

# Through a pipe, because `echo >/dev/stderr` would empty a file. tee reads on even when the disk is full.
witness "$@" </dev/null | {
  trap '' HUP INT QUIT TERM USR1 USR2
  exec tee -a "$folder/log"
}
[ ! -s "$folder/result" ] || exit
read -r result <"$folder/exited" || result="vanished - - - - - -"
record "$result"
