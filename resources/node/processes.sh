# Finds and signals the processes of this account's tasks on this node.

in_scope='systemd-run --user --scope --quiet --collect'

# An attempt's id is also its file-lock limit, which Linux ignores and every child inherits.
mark_as() {
  { ulimit -w "$1" || ulimit -x "$1"; } 2>/dev/null
}

# Arguments: files /proc/PID/limits.
add_marked() {
  # shellcheck disable=SC2013,SC2046
  [ $# -eq 0 ] || set -- $(grep -sH '^Max file locks  *[1-9][0-9]\{17\} ' "$@")
  while [ $# -ge 6 ]; do
    process=${1%/limits:*}
    if [ -e "active/$4" ] && [ -O "$process" ]; then marked="$marked $4:${process#/proc/}"; fi
    shift 6
  done

  # A cgroup also holds the process that has changed its own limit.
  [ -d "${LABYARD_CGROUPS-}" ] || return 0
  # shellcheck disable=SC2013
  for line in $(grep -sH . "$LABYARD_CGROUPS"/labyard-*.scope/task/cgroup.procs); do
    owner=${line##*/labyard-}
    owner=${owner%%.*}
    case "$marked " in
    *" $owner:${line##*:} "*) ;;
    *) [ ! -e "active/$owner" ] || marked="$marked $owner:${line##*:}" ;;
    esac
  done
}

# Sets `marked` to words "ATTEMPT:PID".
scan_processes() {
  marked=
  add_marked /proc/[0-9]*/limits
}

# Sets `pids` to an attempt's living processes in the last scan, and fails if it has none.
find_processes() {
  pids=
  case $marked in *" $1:"*) ;; *) return 1 ;; esac
  for entry in $marked; do
    if [ "${entry%:*}" = "$1" ] && identify "${entry#*:}"; then pids="$pids ${entry#*:}"; fi
  done
  [ -n "$pids" ]
}

signal_processes() {
  # shellcheck disable=SC2086
  kill -s "$1" $pids 2>/dev/null
}
