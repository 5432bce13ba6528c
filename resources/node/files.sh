# Requests that read files. They use a channel of their own, so they never delay a reading.

# Arguments: FILE OFFSET LENGTH. A negative offset counts from the end. Prints "SIZE OFFSET", then the bytes.
on_log() {
  size=0
  if [ -f "$1" ]; then size=$(stat -L -c %s "$1") || return; elif [ ! -d "${1%/*}" ]; then return 3; fi
  offset=$2
  [ "$offset" -ge 0 ] || offset=$((size + offset > 0 ? size + offset : 0))
  echo "$size $offset"
  [ "$offset" -lt "$size" ] || return 0
  tail -c "+$((offset + 1))" "$1" 2>/dev/null | head -c "$(($3 < size - offset ? $3 : size - offset))"
}

# Arguments: FOLDER. Prints its full path and then the folders in it, each ended by a zero byte.
on_folders() (
  cd "$1" 2>/dev/null || exit 3
  printf '%s\0' "$PWD"
  for folder in */; do
    [ ! -d "$folder" ] || printf '%s\0' "${folder%/}"
  done
)
