# Measures tasks often and cheaply, for readings and for the guard.

# /proc does not list threads, but answers to their ids.
is_process() {
  line=
  { while read -r line && [ "${line%%:*}" != Tgid ]; do :; done <"/proc/$1/status"; } 2>/dev/null
  [ "${line#Tgid:?}" = "$1" ]
}

# As `scan_processes`, for a tenth of the cost, by looking only at new pids. No signal rests on it.
rescan_processes() {
  read -r _ _ _ _ newest_pid </proc/loadavg
  # A task marks itself just after it is forked, so each pid is looked at twice.
  known_pid=${earlier_pid:-0} earlier_pid=${last_pid:-0} last_pid=$newest_pid
  # Pids wrap around, and may do so unseen between two looks.
  unsure=$((newest_pid < earlier_pid || earlier_pid < known_pid || now - ${rescanned_at:-0} > 20))
  rescanned_at=$now
  if [ "$unsure" -eq 1 ] || [ "$now" -ge "${full_scan_at:-0}" ]; then
    scan_processes
    tracked=$marked full_scan_at=$((now + 120))
    return
  fi
  marked='' files=''
  for entry in $tracked; do
    if [ "${entry#*:}" -le "$known_pid" ] && [ -e "/proc/${entry#*:}" ]; then marked="$marked $entry"; fi
  done
  if [ $((newest_pid - known_pid)) -gt 300 ]; then
    for process in /proc/[0-9]*; do
      [ "${process#/proc/}" -le "$known_pid" ] || files="$files $process/limits"
    done
  else
    while [ $((known_pid += 1)) -le "$newest_pid" ]; do
      if [ -O "/proc/$known_pid" ] && is_process "$known_pid"; then files="$files /proc/$known_pid/limits"; fi
    done
  fi
  # shellcheck disable=SC2086
  add_marked $files
  tracked=$marked
}

# Arguments: resident|proportional, then words "ATTEMPT:PID". Prints "ATTEMPT KIB VIRTUAL-KIB" for each attempt.
# Mapped files are left out where the kernel tells them apart, because it can drop them at any time.
sum_memory() {
  file=status files=
  if [ "$1" = proportional ]; then
    if [ -e /proc/self/smaps_rollup ]; then file=smaps_rollup; else file=smaps; fi
  fi
  shift
  for entry; do files="$files /proc/${entry#*:}/$file"; done
  # shellcheck disable=SC2086
  grep -asHE '^(VmRSS|Pss|RssAnon|RssShmem|Pss_Anon|Pss_Shmem|VmSize):' /dev/null $files |
    awk -F '[/: \t]+' -v entries="$*" '
      BEGIN { for (n = split(entries, word, "[ :]"); n > 0; n -= 2) attempt[word[n]] = word[n - 1] }
      $5 == "VmSize" { virtual[attempt[$3]] += $6; next }
      $5 == "VmRSS" || $5 == "Pss" { all[attempt[$3]] += $6; next }
      { own[attempt[$3]] += $6 }
      END { for (id in all) printf "%s %.0f %.0f\n", id, (id in own) ? own[id] : all[id], virtual[id] }'
}
