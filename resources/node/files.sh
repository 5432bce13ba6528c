# Requests that read files. They use a channel of their own, so they never delay a reading.

# Arguments: LOG START. Sets `part` to the log's file that starts there, and `end` to where it ends.
open_part() {
  start=$2 part=$1.$2 end=$2
  [ "$start" -gt 0 ] || part=$1
  if [ -f "$part" ]; then end=$((start + $(stat -L -c %s "$part" 2>/dev/null || echo 0))); fi
}

# Arguments: LOG OFFSET. Sets `before` to the start of the last part up to there, and `after` to that of the next.
find_parts() {
  before=0 after=
  for part in "$1".[1-9]*; do
    [ -f "$part" ] || continue
    start=${part##*.}
    if [ "$start" -le "$2" ]; then
      before=$((start > before ? start : before))
    elif [ "$start" -le "${after:-$start}" ]; then
      after=$start
    fi
  done
}

# Arguments: LOG OFFSET LENGTH. Prints "SIZE OFFSET", then bytes of one part. A negative offset counts from
# the end, and one in the dropped middle of a long log moves on to what was kept.
on_log() {
  [ -d "${1%/*}" ] || return 3
  find_parts "$1" 999999999999999999
  open_part "$1" "$before"
  size=$end offset=$2
  [ "$offset" -ge 0 ] || offset=$((size + offset > 0 ? size + offset : 0))
  if [ "$offset" -lt "$start" ]; then
    find_parts "$1" "$offset"
    open_part "$1" "$before"
    if [ "$offset" -ge "$end" ] && [ -n "$after" ]; then offset=$after && open_part "$1" "$after"; fi
  fi
  echo "$size $offset"
  [ "$offset" -lt "$end" ] || return 0
  tail -c "+$((offset - start + 1))" "$part" 2>/dev/null | head -c "$(($3 < end - offset ? $3 : end - offset))"
}

# Arguments: FOLDER. Prints its full path and then the folders in it, each ended by a zero byte.
on_folders() (
  cd "$1" 2>/dev/null || exit 3
  printf '%s\0' "$PWD"
  for folder in */; do
    [ ! -d "$folder" ] || printf '%s\0' "${folder%/}"
  done
)
