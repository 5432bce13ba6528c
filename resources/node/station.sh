# Requests that put the controller on a node.

# Arguments: the folder that it is to be kept in.
on_inspect() (
  exec 2>/dev/null
  echo "processor $(uname -m)"
  command -v flock >/dev/null || echo "missing flock"
  # Version managers put a link on the PATH that lasts only as long as the login.
  runtime=$(command -v node) && echo "runtime $(readlink -f "$runtime")"
  folder=$1
  until [ -e "${folder:=/}" ]; do folder=${folder%/*}; done
  echo "disk $(stat -f -c %T "$folder")"
  on_linger >/dev/null && timeout 20 systemctl --user show-environment >/dev/null && echo "starter systemd"
  # Where other accounts' processes are hidden, cron is taken to run.
  { grep -qxE 'crond?' /proc/[0-9]*/comm || [ ! -e /proc/1 ]; } &&
    { crontab -l >/dev/null || crontab -l 2>&1 | grep -qiE 'no crontab|no such file'; } && echo "starter cron"
  exit 0
)

# Arguments: FOLDER, then options for tar. The archive is all that follows on the channel.
on_unpack() (
  umask 077
  mkdir -p "$1" && cd "$1" && shift && tar -xf - "$@" <&7
)

# Arguments: INPUT, then a program and its arguments.
on_feed() (
  input=$1 && shift
  printf %s "$input" | "$@" 3>&- 7<&-
)
