# Requests that put Labyard on a node and take it off again.

on_check() {
  echo "system $(uname -s)"
  for tool in awk cat chmod cp dd df find grep head id mkdir mkfifo mv readlink rm rmdir sed setsid sleep stat \
    tail tar timeout touch xargs; do
    command -v "$tool" >/dev/null || echo "missing $tool"
  done
  command -v nice >/dev/null || command -v renice >/dev/null || echo "missing nice"
  (mark_as 999999999999999999 && grep -q 999999999999999999 /proc/self/limits) || echo "unmarkable"
  echo "hostname $(uname -n)"
  echo "home $HOME"
}

# What tells this machine from its clones and containers. Every account sees the same.
on_identify() (
  exec 2>/dev/null
  read -r value </proc/sys/kernel/random/boot_id && echo "boot $value"
  read -r value </proc/sys/kernel/hostname && echo "hostname $value"
  read -r value </etc/machine-id && echo "machine $value"
  echo "namespace $(readlink /proc/self/ns/pid)"
  identify 1 && echo "init $identity"
  for device in /sys/class/net/*/device; do
    read -r value <"${device%/*}/address" && echo "card $value"
  done
)

# Arguments: ROOT VERSION, then a name and a text for each script.
on_install() (
  root=$1 scripts=$1/agent/$2
  shift 2
  mkdir -p "${root%/*}/" && umask 077 && mkdir -p "$scripts" "$root/active" "$root/attempts" || exit
  [ -O "$root" ] || ! echo "$root belongs to another account" || exit
  while [ $# -ge 2 ]; do
    if [ ! -s "$scripts/$1" ]; then
      printf %s "$2" >"$scripts/$1.$$" && chmod 700 "$scripts/$1.$$" && mv -f "$scripts/$1.$$" "$scripts/$1" || exit
    fi
    shift 2
  done
)

# Arguments: MARK. Prints Labyard's lines in authorized_keys that end with it.
on_keys() {
  grep -as " labyard-$1\$" "$HOME/.ssh/authorized_keys"
  return 0
}

# Arguments: MARK, then the lines that are to have it. The file is replaced whole, or not at all.
on_set_keys() (
  umask 077
  mark=$1 && shift
  mkdir -p "$HOME/.ssh" && keys=$(readlink -f "$HOME/.ssh/authorized_keys") && true >>"$keys" || exit
  # The controller and the admin's computer may both be at it. Not every disk has locks.
  exec 8<"$HOME/.ssh" && timeout 10 flock 8 2>/dev/null
  copy=$keys.labyard.$$
  # Status 1 means only that no line is left.
  cp -p "$keys" "$copy" && { grep -av " labyard-$mark\$" "$keys" || [ $? -eq 1 ]; } >"$copy" &&
    { [ $# -eq 0 ] || printf '%s\n' "$@" >>"$copy"; } &&
    dd if=/dev/null of="$copy" conv=notrunc,fsync 2>/dev/null && mv -f "$copy" "$keys" && exit
  rm -f "$copy"
  exit 1
)

# Arguments: paths. Succeeds if this account can read any of them.
on_sees() {
  for path; do [ ! -r "$path" ] || return 0; done
  return 1
}

# Arguments: ROOT keep|delete.
on_uninstall() (
  [ -d "$1" ] || exit 0
  cd "$1" || exit
  # The file may be from an earlier boot, in which case even a start time can belong to someone else now.
  { read -r current <supervisor; } 2>/dev/null &&
    xargs -0 <"/proc/${current%:*}/cmdline" | grep -qFf /proc/sys/kernel/random/boot_id && signal_supervisor TERM
  scan_processes
  for marker in active/*; do
    if find_processes "${marker#active/}"; then signal_processes KILL; fi
  done
  rm -rf agent active archives events generation idle launched supervisor probe.* || exit
  if [ "$2" = delete ]; then
    # Jobs may leave folders that forbid deleting what is in them.
    chmod -R u+w attempts 2>/dev/null
    rm -rf attempts || exit
  fi
  cd / && rmdir "$1/attempts" 2>/dev/null
  rmdir "$1" 2>/dev/null
  case $1 in */.labyard/*) rmdir "${1%/*}" 2>/dev/null ;; esac
  exit 0
)
