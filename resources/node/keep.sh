# Keeps a controller running. systemd starts this once, and cron each minute. Arguments: the controller's folder.

# cron would mail any output, and its table may name a shell that redirects in another way.
exec >/dev/null 2>&1
cd "$1" && exec 9>keeper && flock -n 9 || exit 0
while [ -e run ]; do
  sh run station serve >log.next 2>&1
  mv -f log.next log
  sleep 1
done
