#!/bin/bash
# Runs a command beside a private one-node Slurm. New namespaces give the
# daemons a loopback interface and nothing else, and end them with the command.
set -euo pipefail
if [[ $$ != 1 ]]; then
  exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
fi
hostname localhost
ip link set lo up
# getaddrinfo, as Slurm calls it, wants one IPv4 address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
export SLURM_CONF=$state/slurm.conf
cat > "$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
MpiDefault=none
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 Gres=gpu:1
PartitionName=all Nodes=ALL Default=YES
END
echo "Name=gpu File=/dev/null" > "$state/gres.conf"

mungekey --create --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munge.pid" --log-file="$state/munge.log" --seed-file="$state/munge.seed"
slurmctld -D &> "$state/slurmctld.log" &
slurmd -D &> "$state/slurmd.log" &
for _ in $(seq 60); do
  if [[ $(sinfo --noheader --format=%t 2> /dev/null) == idle ]]; then
    "$@"
    exit
  fi
  sleep 1
done
tail "$state"/*.log >&2
exit 1
