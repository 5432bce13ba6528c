# Copies a task's output to its log. Half the limit goes to the start, in "log", and the rest to the two newest
# parts, "log.OFFSET". A pipe comes between task and file, because `echo >/dev/stderr` would empty a file.

block=65536

# For when the log cannot be opened. Fails at the end of the output.
drop_one_read() {
  case $(exec dd bs=$block count=1 2>&1 >/dev/null) in *"1 records in"* | *"1+0 records in"*) ;; *) return 1 ;; esac
}

# Arguments: LOG LIMIT-BYTES.
keep_log() {
  trap '' HUP INT QUIT TERM USR1 USR2
  part=$1 room=$(($2 / 2)) size=0 offset=0 previous=''
  while :; do
    # dd writes whatever each read brings at once, and reports how many reads there were.
    reads=$(((room - size) / block))
    report=$(exec dd bs=$block count=$reads 2>&1 >>"$part")
    failed=$?
    # A full disk costs the output meanwhile, but never stops the task.
    case $report in
    *" records in"*) report=${report% records in*} ;;
    *) drop_one_read && continue || return 0 ;;
    esac
    [ "$failed" -ne 0 ] || [ $((${report##*[!0-9+]})) -eq "$reads" ] || return 0

    size=$(stat -c %s "$part") || size=0
    [ $((room - size)) -lt $((block + room / 16)) ] || continue
    [ -z "$previous" ] || rm -f "$previous"
    [ "$offset" -eq 0 ] || previous=$part
    offset=$((offset + size)) room=$(($2 / 4)) size=0
    part=$1.$offset
  done
}
