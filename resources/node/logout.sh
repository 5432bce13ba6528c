# Requests about what systemd does to an account that logs out.

# Fails, at no cost, on a machine without systemd.
has_systemd() {
  [ -d /run/systemd/system ] && locate_account && account=$(id -un)
}

locate_account() {
  uid=$(id -u)
  export LABYARD_CGROUPS="/sys/fs/cgroup/user.slice/user-$uid.slice/user@$uid.service/labyard.slice"
  export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/run/user/$uid}"
}

# The file that logind itself goes by. Looking for it costs a reading no process.
lingers() {
  [ -n "${account-}" ] && [ -e "/var/lib/systemd/linger/$account" ] && echo lingers
}

# logind's rules, where this login stands, and whether a scope can be made.
on_systemd() {
  has_systemd || return 0
  echo "account $uid $account"
  grep -H . /proc/self/cgroup
  # Without a session's name this shows logind's own settings.
  timeout 3 loginctl show-session | sed 's/^/logind:/'
  lingers && [ -e /sys/fs/cgroup/cgroup.controllers ] || return 0
  # shellcheck disable=SC2086
  controllers=$(timeout 5 $in_scope --slice=labyard.slice --unit="probe-$$" --property=Delegate=yes \
    cat "$LABYARD_CGROUPS/probe-$$.scope/cgroup.controllers") && echo "scope $controllers"
  return 0
}

on_linger() {
  has_systemd && { lingers || timeout 20 loginctl --no-ask-password enable-linger "$account"; }
}

# The account's logins, with an empty line between them.
on_sessions() {
  has_systemd || return
  # shellcheck disable=SC2046
  timeout 5 loginctl show-session -p Id -p Class -p State $(timeout 5 loginctl show-user "$uid" -p Sessions | sed 's/.*=//')
  return 0
}

# Arguments: NAME SECONDS [yes], the last for a scope. Starts a process as a runner is started, which holds shared memory
# and clears up after itself. Prints its identity.
on_canary() {
  # shellcheck disable=SC2016,SC2086
  canary=$(setsid setsid ${3:+$in_scope --slice=labyard.slice} sh -C -c '
    exec 3>"$0"
    trap "kill \$!" HUP TERM
    sleep "$1" >/dev/null &
    echo $$
    exec >/dev/null
    wait
    rm -f "$0"' "/dev/shm/$1" "$2" 2>/dev/null 3>&- 4>&- 7<&-) && [ -n "$canary" ] && identify "$canary" && echo "$identity"
}

# Arguments: NAME IDENTITY. Says what is left of the canary, and ends it.
on_collect_canary() {
  [ ! -e "/dev/shm/$1" ] || echo memory
  if is_alive "$2"; then echo process && kill "${2%:*}"; fi
  rm -f "/dev/shm/$1"
}
