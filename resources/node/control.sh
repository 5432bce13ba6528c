# Requests that launch, stop and measure. `attach` comes first, and makes the node's root the current folder.

# Starts a script in its own session. Unlike `&`, this leaves INT and QUIT with their default handling.
detach() {
  # Where setsid has no -f, a second one forks because the first made it a group leader.
  setsid "$fork_option" sh "$@" >/dev/null 2>&1 3>&- 4>&-
}

start_supervisor() {
  identify $$
  detach "$scripts/supervisor.sh" "$boot" "$identity"
}

signal_supervisor() {
  { read -r current <supervisor; } 2>/dev/null && is_alive "$current" && kill -s "$1" "${current%:*}"
}

# Arguments: ROOT VERSION.
on_attach() {
  cd "$1" || return
  scripts=agent/$2
  disk_pid='' disk_probe=''
  read -r boot </proc/sys/kernel/random/boot_id || return
  boot_time=$(grep '^btime ' /proc/stat)
  boot_time=${boot_time#btime }
  if setsid -f true 2>/dev/null; then fork_option=-f; else fork_option=setsid; fi

  # A new pipe each time, so that an agent whose connection has silently died takes no events.
  rm -f "events.$$" && mkfifo "events.$$" || return
  exec 4<>"events.$$"
  exec 5<"events.$$"
  cat <&5 >&3 2>/dev/null 4>&- &
  exec 5<&-
  mv -f "events.$$" events && start_supervisor || return
  echo "$boot"
}

# Arguments: attempts that are about to be launched.
on_prepare() {
  for attempt; do
    set -- "$@" "attempts/$attempt/work"
    shift
  done
  mkdir -p "$@"
}

# Succeeds for only one caller, ever.
claim() {
  set -C
  true >"attempts/$1/claim"
  set +C -- $?
  return "$1"
}

# Arguments: ATTEMPT BOOT-ID TIME-LIMIT GRACE, then the runner's. A repeat finds the first one's claim.
on_launch() {
  [ -e "attempts/$1/claim" ] && return
  [ "$2" = "$boot" ] || ! echo "the node has restarted" || return
  read_clock
  if { [ -d "attempts/$1/work" ] || on_prepare "$1"; } && overwrite "active/$1" "$boot $now $3 $4" && claim "$1"; then
    export LABYARD_ORDER="$payload" LABYARD_SEPARATOR="$separator" LABYARD_ENVIRONMENT
    detach "$scripts/runner.sh" "$1" "$boot_time"
    unset LABYARD_ORDER LABYARD_SEPARATOR
  elif [ ! -e "attempts/$1/claim" ]; then
    rm -f "active/$1"
    rmdir "attempts/$1/work" "attempts/$1" 2>/dev/null
    return 1
  fi
}

wake_supervisor() {
  signal_supervisor USR1 || start_supervisor
}

# Arguments: ATTEMPT SIGNAL GRACE.
on_stop() {
  [ -d "attempts/$1" ] || mkdir "attempts/$1"
  if claim "$1" 2>/dev/null; then
    # The claim keeps a late launch from running it. The marker ends a task whose folder was deleted.
    finish "$1" "cancelled - - - - - -"
    echo "$boot 0 0 $3" >"active/$1"
  else
    echo "$2 $3" >"attempts/$1/warning"
    # Flags are empty files, which a full disk still has room for.
    true >>"attempts/$1/stop" && wake_supervisor
  fi
}

# Arguments: ATTEMPT SECONDS. The task resumes by itself unless this is repeated in time. Zero resumes it now.
on_pause() {
  read_clock
  overwrite "attempts/$1/lease" "$((now + $2))" && wake_supervisor
}

# Arguments: the attempts that the controller believes unfinished.
on_reconcile() {
  read_clock
  for attempt; do
    if [ -s "attempts/$attempt/result" ] && read -r result <"attempts/$attempt/result"; then
      echo "ended $attempt $result"
    elif [ ! -e "attempts/$attempt/claim" ]; then
      echo "absent $attempt"
    fi
  done
  for marker in active/[0-9]*; do
    attempt=${marker#active/}
    if [ ! -e "attempts/$attempt/claim" ] || [ -s "attempts/$attempt/result" ]; then continue; fi
    echo "running $attempt"
    if has_lease "attempts/$attempt"; then echo "paused $attempt"; fi
  done
}

# Arguments: ATTEMPT.
on_discard() {
  rm -rf "attempts/$1"
}

# df hangs on a dead mount, so it answers as an event and only one copy runs.
probe_disk() {
  is_alive "$disk_probe" && return
  [ -z "$disk_pid" ] || wait "$disk_pid"
  df -Pk . >&4 2>/dev/null 3>&- &
  disk_pid=$! disk_probe=''
  if identify $!; then disk_probe=$identity; fi
}

# Prints /proc as "PATH:LINE" for the controller to parse.
on_read() {
  [ -d active ] || ! echo "Labyard's folder has been deleted" || return
  signal_supervisor 0 || start_supervisor
  probe_disk
  echo devices /sys/block/*/device /sys/class/net/*/device
  grep -sHv '^intr ' /proc/uptime /proc/stat /proc/loadavg /proc/meminfo /proc/diskstats /proc/net/dev \
    /proc/pressure/cpu /proc/pressure/memory /proc/pressure/io

  set -- active/[0-9]*
  [ -e "$1" ] || return 0
  scan_processes
  echo "marked$marked"
  files=
  for entry in $marked; do
    process=/proc/${entry#*:}
    files="$files $process/stat $process/status $process/io"
  done
  # shellcheck disable=SC2086
  [ -z "$files" ] || grep -asH -e ') [A-Za-z] ' -e '^VmRSS:' -e '^read_bytes:' -e '^write_bytes:' $files
  return 0
}
