# Shared by the agent, the runner and the supervisor.

newline='
'
blanks=" $newline"

# Sets `now` to whole seconds since boot, and `uptime` to the same with hundredths.
read_clock() {
  read -r uptime _ </proc/uptime
  now=${uptime%.*}
}

# Sets `identity` to "PID:START" and `child_ticks` to the CPU time of its finished children.
# Fails if the process is gone or is only a zombie.
identify() {
  process_stat=
  { read -r process_stat <"/proc/$1/stat"; } 2>/dev/null || return
  # The name may hold spaces and brackets, so fields count from the last bracket.
  # shellcheck disable=SC2086
  set -- "$1" ${process_stat##*) }
  identity=$1:${21}
  child_ticks=$((${15} + ${16}))
  [ "$2" != Z ] || [ "${19}" -gt 1 ]
}

is_alive() {
  [ -n "$1" ] && identify "${1%:*}" && [ "$identity" = "$1" ]
}

# Arguments: FILE TEXT. Writes in place and at one length, so a reader never finds it empty.
overwrite() {
  printf '%-32s\n' "$2" 1<>"$1"
}

# Arguments: an attempt's folder. Whether the controller wants it paused.
has_lease() {
  [ -s "$1/lease" ] && read -r lease <"$1/lease" && [ "$now" -lt "$lease" ]
}

# A result is: CAUSE[:MIB] EXIT-CODE BOOT-ID BOOT-TIME START-UPTIME END-UPTIME CPU-TICKS, with - for unknown.
finish() {
  echo "$2" >"attempts/$1/result"
  # Opening the pipe for reading too means never waiting for a controller to be there.
  echo "ended $1 $2" 1<>events
  [ -s "attempts/$1/result" ]
}
