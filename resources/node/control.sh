# Requests that launch, stop and resize. `attach` comes first, and makes the node's root the current folder.

# Starts a script in its own session. Unlike `&`, this leaves INT and QUIT with their default handling.
detach() {
  # Where setsid has no -f, a second one forks because the first made it a group leader.
  setsid "$fork_option" sh "$@" >/dev/null 2>&1 3>&- 4>&-
}

start_supervisor() {
  identify $$
  set -- "$scripts/supervisor.sh" "$boot" "$identity" "$boot_time"
  if [ -n "$contain" ]; then detach -c "$in_scope sh \"\$@\" || exec sh \"\$@\"" sh "$@"; else detach "$@"; fi
}

signal_supervisor() {
  { read -r current <supervisor; } 2>/dev/null && is_alive "$current" && kill -s "$1" "${current%:*}"
}

# Arguments: ROOT. Prints the generation that holds the node, and the last entry in its record of launches.
on_holder() {
  for file in "$1"/generation/*; do [ ! -e "$file" ] || echo "generation ${file##*/}"; done
  for file in "$1"/launched/*; do :; done
  [ ! -e "$file" ] || tail -n 1 "$file"
}

# Arguments: FOLDER OLD NEW. A generation is the name of a file, so of two controllers only one can replace it.
on_fence() {
  if [ -z "$2" ]; then
    mkdir -p "$1" && true >"$1/$3"
  else
    [ "$2" = "$3" ] || mv "$1/$2" "$1/$3"
  fi || return
  # A power cut must not hand the node back. An old sync flushes every disk, so it is not waited for.
  sync "$1" >/dev/null 2>&1 3>&- 7<&- &
}

# Arguments: a generation's file. This agent serves only for as long as that is there.
on_serve_for() {
  generation=$1
}

# Arguments: FORMER-ROOT ROOT.
on_inherit() {
  [ ! -d "$1/launched" ] || cp -Rp "$1/launched" "$2"
}

# Arguments: ROOT VERSION.
on_attach() {
  cd "$1" && mkdir -p launched || return
  exec 7<&-
  scripts=agent/$2 contain=''
  locate_account
  read -r boot </proc/sys/kernel/random/boot_id || return
  boot_time=$(grep '^btime ' /proc/stat)
  boot_time=${boot_time#btime }
  if setsid -f true 2>/dev/null; then fork_option=-f; else fork_option=setsid; fi

  # A new pipe each time, so that an agent whose connection has silently died takes no events.
  rm -f "events.$$" && mkfifo "events.$$" || return
  exec 4<>"events.$$"
  # Only the relay may read, or a probe that outlives it would wait for ever to write.
  exec 5<"events.$$"
  exec 4>"events.$$"
  cat <&5 >&3 2>/dev/null 4>&- &
  exec 5<&-
  mv -f "events.$$" events && start_supervisor || return
  echo "$boot"
}

# Arguments: yes or nothing. Whether the supervisor and new runners start in systemd scopes, which outlive a logout.
on_contain() {
  contain=$1
  start_supervisor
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

# Arguments: ATTEMPT BOOT-ID, the supervisor's TERMS, then the runner's. A repeat finds the first one's claim.
on_launch() {
  [ -e "attempts/$1/claim" ] && return
  [ "$2" = "$boot" ] || ! echo "the node has restarted" || return
  read_clock
  if { [ -d "attempts/$1/work" ] || on_prepare "$1"; } && overwrite "active/$1" "$boot $now $3" && claim "$1"; then
    # The job's field ends with the time. This record outlasts the folder, for a controller that goes back to a backup.
    echo "$1 $6" >>"launched/$((${6##* } / 86400000))"
    export LABYARD_ORDER="$payload" LABYARD_SEPARATOR="$separator" LABYARD_ENVIRONMENT
    detach "$scripts/runner.sh" "$1" "$boot_time" "$contain"
    unset LABYARD_ORDER LABYARD_SEPARATOR
    # An idle supervisor sleeps long, and the shortest time limits may be over before a busy one's next round.
    if [ -s idle ] || [ "${3#[1-3] }" != "$3" ]; then true >idle; wake_supervisor; fi
    return 0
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
    echo "$boot 0 0 $3 0 0 0 0" >"active/$1"
    wake_supervisor
  else
    echo "$2 $3" >"attempts/$1/warning"
    # Flags are empty files, which a full disk still has room for.
    true >>"attempts/$1/stop" && wake_supervisor
  fi
}

# Arguments: ATTEMPT. Sees that it never starts, unless it has. The result is written first, in case the disk is full.
on_withdraw() {
  mkdir -p "attempts/$1" && echo "preempted - - - - - -" >"attempts/$1/withdrawn" || return
  if claim "$1" 2>/dev/null; then mv "attempts/$1/withdrawn" "attempts/$1/result"; fi
}

# Arguments: ATTEMPT SECONDS. The task resumes by itself unless this is repeated in time. Zero resumes it now.
on_pause() {
  read_clock
  overwrite "attempts/$1/lease" "$((now + $2))" && wake_supervisor
}

# Arguments: ATTEMPT MEMORY-MIB VIRTUAL-MIB CORES.
on_resize() {
  overwrite "attempts/$1/resized" "$2 $3" || return
  limit_file=$LABYARD_CGROUPS/labyard-$1.scope/task/memory.max
  if { read -r limit <"$limit_file"; } 2>/dev/null && [ "$limit" != max ]; then echo "$2M" >"$limit_file"; fi
  [ -n "$4" ] && scan_processes && find_processes "$1" || return 0
  for pid in $pids; do taskset -a -p -c "$4" "$pid" >/dev/null 2>&1; done
  return 0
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
