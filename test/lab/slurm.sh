#!/bin/sh
# The first process of a Slurm cluster, inside its own namespaces. Arguments: its folder, then its nodes' names.
set -eu
cd "$1"
shift

hostname slurm
echo '127.0.0.1 localhost slurm' >hosts
mount --bind hosts /etc/hosts
mount -t tmpfs -o mode=755 tmpfs /run
ip link set lo up
# Slurm resolves no name while loopback has the only address. Both ends of this pair stay in the namespace.
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
ip link set near up
ip link set far up

munged --foreground --force --key-file=munge.key --socket=/run/munge.socket --pid-file=/run/munge.pid \
  --seed-file=/run/munge.seed &
until [ -S /run/munge.socket ]; do sleep 0.05; done
slurmctld -D &
for node; do slurmd -D -N "$node" & done
echo started

# The cluster loses power when whatever started it goes away.
cat >/dev/null
