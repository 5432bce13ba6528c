#!/bin/sh
# The first process of a test machine, inside its own namespaces. Arguments: the machine's folder and its port.
set -eu
cd "$1"

hostname -F hostname
mount --bind passwd /etc/passwd
mount --bind meminfo /proc/meminfo
mount --bind boot_id /proc/sys/kernel/random/boot_id
mount --bind home/ /home
mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/sshd

# A disk that a test can fill.
mkdir /run/small
mount -t tmpfs -o mode=1777,size=2m,nr_inodes=200 tmpfs /run/small

# What a test adds, such as further mounts.
# shellcheck disable=SC1091
. ./at-boot.sh

if [ -d cron ]; then
  # Only this machine's own tables are run, and none of the host's.
  chgrp crontab cron/crontabs && chmod 1730 cron/crontabs && mount --bind cron /var/spool/cron
  mount --bind /dev/null /etc/crontab
  mount -t tmpfs tmpfs /etc/cron.d
  /usr/sbin/cron -f &
fi

if [ -e dropbear_key ]; then
  /usr/sbin/dropbear -F -E -P /run/dropbear.pid -r dropbear_key -p "127.0.0.1:$2" &
else
  /usr/sbin/sshd -D -e -f "$PWD/sshd_config" &
fi
# The machine loses power when the test that started it goes away.
cat >/dev/null
