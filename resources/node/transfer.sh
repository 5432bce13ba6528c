# Requests that move or delete many bytes. Each has a channel to itself while it lasts.
# Descriptor 7 is that channel's input.

# Arguments: ARCHIVE BOOT-ID. One from an earlier boot may have been cut short by a power failure.
on_holds() {
  [ -e "$1.$2" ] && touch -c "$1" "$1.$2" && [ -s "$1" ]
}

# Arguments: ARCHIVE BOOT-ID BYTES. The content is all that follows on the channel.
on_receive() {
  mkdir -p "${1%/*}" && cat <&7 >"$1.part$$" && [ "$(stat -c %s "$1.part$$")" = "$3" ] &&
    mv -f "$1.part$$" "$1" && true >"$1.$2" && return
  rm -f "$1.part$$"
  return 1
}

# Arguments: FOLDER DAYS.
on_prune() {
  [ ! -d "$1" ] || find "$1" -type f -mtime "+$(($2 - 1))" -exec rm -f {} +
}

# Arguments: FOLDER FIRST-DAY. Prints the record of launches from that day on.
on_launched() {
  for file in "$1"/[0-9]*; do
    if [ -e "$file" ] && [ "${file##*/}" -ge "$2" ]; then cat "$file" && echo || return; fi
  done
}

# Arguments: folders. Prints those that are not there, each ended by a zero byte.
on_absent() {
  for folder; do [ -d "$folder" ] || printf '%s\0' "$folder"; done
}

# No path holds two slashes in a row, so they can end a record whatever its name.
print_format='%f %s %Y %n//'

# Arguments: pairs of a folder and a pattern in it. Prints the files in and under what matches, and after an @ the
# links to files.
on_list() {
  # shellcheck disable=SC2016
  while [ $# -ge 2 ]; do
    IFS=
    for path in "$1"/$2; do [ ! -e "$path" ] || printf '%s\0' "${path%/}"; done
    shift 2
  done | xargs -0 -r sh -c 'find -H "$@" -type f -exec stat -L -c "$0" {} + \
    -o -type l -exec test -f {} \; -exec stat -L -c "@$0" {} +' "$print_format"
}

# Arguments: FOLDER. Prints what is in it, but for broken links.
on_browse() {
  [ -d "$1" ] && [ -r "$1" ] || return 3
  find -H "$1" -mindepth 1 -maxdepth 1 -exec stat -L -c "$print_format" {} + 2>/dev/null
  return 0
}

# Arguments: files, by their paths from the root. The next request may ask what went wrong.
# Without its option, GNU tar would take a backslash in a name for an escape.
on_send() {
  { complaint=$(cd / && TAR_OPTIONS=--no-unquote tar -chf - "$@" 2>&1 >&6); } 6>&1
}

on_complaint() {
  printf '%s\n' "$complaint"
}

# Arguments: paths in attempts' folders.
on_delete() {
  rm -rf "$@" 2>/dev/null && return
  # Jobs may leave folders that forbid deleting what is in them.
  for path; do [ -L "$path" ] || chmod -R u+rwX "$path" 2>/dev/null; done
  rm -rf "$@"
}

# Arguments: a driver's folder for asks. Prints the name and the words of each, all ended by zero bytes.
on_asks() {
  for ask in "$1"/*.ask; do
    [ -e "$ask" ] || continue
    name=${ask##*/}
    if is_alive "${name%.ask}"; then printf '%s\0' "${name%.ask}" && cat "$ask"; else rm -f "$ask"; fi
  done 2>/dev/null
  return 0
}

# Arguments: ASK TEXT. Renaming the ask puts it out of the list and tells the asker in one step.
on_answer() {
  [ -e "$1.ask" ] || return 0
  printf %s "$2" >"$1.answer" && mv -f "$1.ask" "$1.answered"
}
