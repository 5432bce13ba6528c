# Runs one attempt and records how it ended. Only a parent learns an exit code, hence one for each attempt.
# Arguments: ATTEMPT BOOT-TIME LOCALE. The order comes in the environment, which other accounts cannot read.

attempt=$1 boot_time=$2 account_locale=$3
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
  if [ -n "$account_locale" ]; then LC_ALL=$account_locale; else unset LC_ALL; fi
  if [ -n "$shell_line" ]; then
    # Started from sshd, bash would read .bashrc without --norc.
    if [ -x /bin/bash ]; then set -- "$@" /bin/bash --norc; else set -- "$@" /bin/sh; fi
    set -- "$@" -c "$shell_line"
  fi
  while [ -n "$1" ]; do
    export "${1?}"
    shift
  done
  shift
  exec "$@"
}

# A task that signals its whole group must not take its witness with it.
trap : HUP INT QUIT TERM USR1 USR2

identify $$
printf '%s\n' "$identity" "boot $boot" "job $job" "member $member" >"$folder/runner"
read_clock
started=$uptime code=- cause=exited

if [ -e "$folder/stop" ] || [ -e "$folder/result" ]; then
  cause=cancelled
elif [ ! -d "$workdir" ] || [ ! -x "$workdir" ]; then
  cause=noFolder
else
  (become_task "$@") </dev/null >>"$folder/log" 2>&1
  code=$?
fi
identify $$
cpu_ticks=$child_ticks

if [ -e "$folder/signalled" ]; then
  if [ -e "$folder/overdue" ]; then cause=timeLimit; else cause=cancelled; fi
  # The attempt keeps its resources until the last of its processes is gone.
  while scan_processes && find_processes "$attempt"; do sleep 0.2; done
fi

read_clock
# On a full disk the result waits here until there is room for it.
until finish "$attempt" "$cause $code $boot $boot_time $started $uptime $cpu_ticks"; do
  [ -d "$folder" ] || exit
  sleep 5
done
