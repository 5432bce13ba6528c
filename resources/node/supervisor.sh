# One for each node and account. It enforces time limits, carries out cancels and pauses, guards memory, and
# ends what finished tasks left behind, whether or not a controller is connected. Arguments: BOOT-ID
# AGENT-IDENTITY BOOT-TIME.

boot=$1 agent=$2 boot_time=$3
IFS=$blanks
# A runner writes its pid at once; after this many seconds it is taken never to have started.
start_patience=60

# A task's last output may still be on its way through a child, so leftovers get this long.
exit_patience=2

# Arguments: NAME VALUE. Keeps a value for as long as the attempt is supervised.
remember() {
  recall "$1" || eval "kept_$attempt=\"\$kept_$attempt $1_$attempt\""
  eval "$1_$attempt=\$2"
}

# Arguments: NAME. Sets `value`, and fails if there is none.
recall() {
  eval "value=\${$1_$attempt-}"
  [ -n "$value" ]
}

# Arguments: a name for something that happens to the attempt. Sets `age` to the seconds since it was
# first asked about, and fails that first time.
seconds_since() {
  age=0
  if recall "$1"; then age=$((now - value)); else ! remember "$1" "$now"; fi
}

# Arguments: tenths of a second. The next round comes no later than that.
hurry() {
  pause=$(($1 < pause ? $1 : pause))
}

# A marker is: BOOT-ID CLAIMED-AT, then the terms TIME-LIMIT GRACE MEMORY-MIB STRICT VIRTUAL-MIB LOWERED.
read_terms() {
  if ! recall terms; then
    read -r marker_line <"active/$attempt"
    remember terms "$marker_line"
    value=$marker_line lower_at=0
  fi
  # shellcheck disable=SC2086
  set -- $value
  claimed_boot=$1 claimed=$2 limit=$3 grace=$4 memory=$5 strict=$6 virtual=$7 lowered=$8
}

# Warns the processes in `pids` the first time, and kills them once the grace period has passed.
end_processes() {
  hurry 2
  warning=TERM
  if [ -s "$folder/warning" ]; then read -r warning grace <"$folder/warning"; fi
  # A cancel that follows a preemption's warning starts afresh.
  if ! seconds_since "warned_${warning}_$grace"; then
    signal_processes "$warning"
    signal_processes CONT
  elif [ "$age" -ge "$grace" ]; then
    signal_processes KILL
  fi
}

# Stops or continues the task as its lease says, and sets `paused` to the seconds that it has stood still.
follow_lease() {
  # Counted in hundredths, or short slices that keep step with the clock would each round down to nothing.
  paused=0 since=0 moment=$now${uptime#*.}
  if [ -s "$folder/paused" ]; then read -r paused since <"$folder/paused"; fi
  if [ ! -e "$folder/stop" ] && has_lease "$folder"; then
    hurry 10
    # Only what is on record is stopped, or nothing would know to continue it. Each round catches new children.
    if has_processes && { [ "$since" -gt 0 ] || overwrite "$folder/paused" "$paused $moment"; }; then
      signal_processes STOP
    fi
  elif [ "$since" -gt 0 ]; then
    if has_processes; then signal_processes CONT; fi
    overwrite "$folder/paused" "$((paused + moment - since)) 0"
  fi
  if [ "$since" -gt 0 ]; then paused=$((paused + moment - since)); fi
  paused=$(((paused + 99) / 100))
}

# Looks through /proc at most once a round, and only in rounds that need it.
has_processes() {
  [ -n "$scanned" ] || scan_processes
  scanned=yes
  find_processes "$attempt"
}

has_runner() {
  # Now and then the long way, in case the pid has been reused.
  recall runner && [ -e "/proc/$value" ] && [ $((rounds % 20)) -ne 0 ] && return
  runner=
  { read -r runner <"$folder/runner"; } 2>/dev/null
  [ -n "$runner" ] || { [ "$now" -lt $((claimed + start_patience)) ]; return; }
  # A pid can be reused, but only this attempt's runner has its id as an argument.
  arguments=
  { read -r arguments <"/proc/$runner/cmdline"; } 2>/dev/null
  # Some shells stop reading at the first argument's end, so a no is checked.
  case $arguments in *"$attempt"*) ;; *) grep -qs "$attempt" "/proc/$runner/cmdline" ;; esac &&
    remember runner "$runner"
}

# Arguments: the result to record if the runner left none.
retire() {
  if [ -e "$folder/claim" ] && [ ! -s "$folder/result" ]; then finish "$attempt" "$1" || return; fi
  retired="$retired active/$attempt"
  eval "unset \$kept_$attempt kept_$attempt"
}

# It ended when its boot last showed a sign of life.
retire_rebooted() {
  # shellcheck disable=SC2086
  set -- $last_life
  [ "$# $1" = "3 $claimed_boot" ] || set -- - - -
  retire "rebooted - $1 $2 - $3 -"
}

supervise() {
  folder=attempts/$attempt
  [ -e "$folder/claim" ] || [ -s "active/$attempt" ] || return
  read_terms
  # A marker is whole before its claim exists, so one that is empty now was emptied by a power cut.
  [ "$claimed_boot" = "$boot" ] || { retire_rebooted; return; }

  if [ -s "$folder/result" ]; then
    case "$finished " in *" $attempt "*) ;; *) return ;; esac
    if has_processes; then end_processes; else retire; fi
    return
  fi

  # The runner waits for the log to close, which what the task left behind may be keeping open.
  if [ -s "$folder/exited" ]; then
    hurry 10
    if ! seconds_since exited || [ "$age" -lt "$exit_patience" ]; then return; fi
    if has_processes; then end_processes; else read -r result <"$folder/exited" && finish "$attempt" "$result"; fi
    return
  fi

  limited=$((limited || strict || virtual))
  [ "$lowered" -eq 0 ] || humble="$humble $attempt"
  follow_lease
  if [ "$limit" -gt 0 ] && [ ! -e "$folder/stop" ]; then
    left=$((claimed + limit + paused + 1 - now))
    if [ "$left" -gt 0 ]; then hurry $((left * 10)); else true >>"$folder/why.timeLimit" && true >>"$folder/stop"; fi
  fi
  if [ -e "$folder/stop" ]; then
    hurry 2
    if has_processes; then
      true >>"$folder/signalled"
      end_processes
      return
    fi
  fi
  # With its runner killed a task may work on, but nobody will learn its exit code.
  has_runner || has_processes || retire 'vanished - - - - - -'
}

is_replaced() {
  { read -r newest <supervisor; } 2>/dev/null && [ "$newest" != "$self" ] && is_alive "$newest"
}

trap 'pause=0' USR1
# Any other status means to its starter that systemd refused it.
trap '[ -z "$sleeper" ] || kill "$sleeper"; exit 0' TERM
identify $$
self=$identity
echo "$self" >supervisor
read -r last_life <agent/alive

until is_replaced || [ ! -d active ]; do
  pause=30 scanned='' retired='' finished='' limited=0 humble='' rounds=$((${rounds:-0} + 1))
  is_alive "$agent" || agent=
  set -- active/[0-9]*
  if [ -e "$1" ]; then
    read_clock
    # Listed before any scan, because a scan made before a task ended may have missed its children.
    for marker; do
      if [ -s "attempts/${marker#active/}/result" ]; then finished="$finished ${marker#active/}"; fi
    done
    for marker; do
      attempt=${marker#active/}
      supervise
    done
    # shellcheck disable=SC2086
    [ -z "$retired" ] || rm -f $retired
    if [ "$now" -ge "${next_life:-0}" ]; then next_life=$((now + 15)) && overwrite agent/alive "$boot $boot_time $uptime"; fi
    guard_memory
    lower_sessions
  elif [ -z "$agent" ]; then
    break
  elif echo >idle; then
    # A launch that has not seen the flag has left its marker by now.
    set -- active/[0-9]*
    [ -e "$1" ] || [ "$pause" -eq 0 ] || pause=300
  fi
  sleep "$((pause / 10)).$((pause % 10))" &
  sleeper=$!
  { [ "$pause" -gt 0 ] && wait $!; } || { kill $! && wait $!; }
  sleeper=
done
exit 0
