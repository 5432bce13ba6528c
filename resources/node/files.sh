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

# Arguments: LOG OFFSET LENGTH. Chooses the bytes `from` to `to` of one part, and prints "SIZE FROM TO". A negative
# offset counts from the end, and a negative length takes the bytes before the offset. An offset in the dropped
# middle of a long log moves on to what was kept.
choose_bytes() {
  [ -d "${1%/*}" ] || return 3
  find_parts "$1" 999999999999999999
  open_part "$1" "$before"
  size=$end from=$2
  [ "$from" -ge 0 ] || from=$((size + from > 0 ? size + from : 0))
  nearest=$(($3 < 0 ? from - 1 : from))
  if [ "$nearest" -lt "$start" ]; then
    find_parts "$1" "$nearest"
    open_part "$1" "$before"
    if [ "$3" -gt 0 ] && [ "$from" -ge "$end" ] && [ -n "$after" ]; then from=$after && open_part "$1" "$after"; fi
  fi
  if [ "$3" -lt 0 ]; then
    to=$((from < end ? from : end))
    from=$((to + $3 > start ? to + $3 : start))
  else
    to=$((from + $3 < end ? from + $3 : end))
  fi
  echo "$size $from $to"
}

# Arguments: COMMAND. Runs it with its input at `from`. A running job may have dropped the part meanwhile.
reading_part() {
  { dd bs=1 skip=$((from - start)) count=0 && "$@"; } 2>/dev/null <"$part"
}

# Arguments: LOG OFFSET LENGTH. Prints the chosen bytes.
on_log() {
  choose_bytes "$@" || return
  [ "$from" -ge "$to" ] || reading_part head -c $((to - from)) || :
}

# Arguments: TEXT. Prints the offset of each match in the input, which a colon and more may follow.
find_text() {
  # The grep of BusyBox gives no offsets.
  if echo x | grep -qb x; then
    grep -aboiF -e "$1"
  else
    # Not every awk can hold a zero byte, and a bar's redraws would make one slow, enormous line.
    # shellcheck disable=SC2020
    tr '\000\r' '\n\n' | sought=$1 awk '
      BEGIN { text = tolower(ENVIRON["sought"]); step = length(text) }
      {
        rest = tolower($0)
        for (at = line; (i = index(rest, text)) > 0; at += i + step - 1) {
          printf "%d\n", at + i - 1
          rest = substr(rest, i + step)
        }
        line += length($0) + 1
      }'
  fi
}

# Arguments: LOG OFFSET LENGTH LIMIT TEXT. Prints how far after `from` the first matches start, or for a negative
# length the last. Reads at least 1 KiB too much, from the next part if need be, for a match across the border.
on_search() {
  choose_bytes "$@" || return
  [ "$from" -lt "$to" ] || return 0
  blocks=$(((to - from + 1024) / 65536 + 1)) keep='head'
  [ "$3" -gt 0 ] || keep='tail'
  {
    reading_part dd bs=65536 count=$blocks
    [ $((from + blocks * 65536)) -le "$end" ] || head -c 1024 "$1.$end"
  } 2>/dev/null | find_text "$5" 2>/dev/null |
    awk -F: -v bytes=$((to - from)) '$1 + 0 < bytes + 0 { print $1 }' 2>/dev/null | "$keep" -n "$4"
}

# Arguments: FOLDER. Prints its full path and then the folders in it, each ended by a zero byte.
on_folders() (
  cd "$1" 2>/dev/null || exit 3
  printf '%s\0' "$PWD"
  for folder in */; do
    [ ! -d "$folder" ] || printf '%s\0' "${folder%/}"
  done
)
