#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own: tests/slurm.sh ./dev test
#
# That Slurm listens on 127.0.0.1 only, but has no authentication: while it runs, any user of this
# machine can run programs as you. It is for a machine of your own, or for CI.
set -euo pipefail

fail() {
  echo "tests/slurm.sh: $*" >&2
  exit 2
}

[[ $# != 0 ]] || fail "usage: tests/slurm.sh COMMAND [ARGS...]"
PATH=$PATH:/usr/sbin
for program in slurmctld slurmd sbatch squeue scancel sinfo; do
  command -v $program >/dev/null || fail "needs $program (Debian: slurmctld slurmd slurm-client)"
done

# The daemons listen on the address of the host's name. If that is another, they get another name.
on_loopback=()
if [[ $(getent ahostsv4 "$(hostname)" | cut -d ' ' -f 1 | sort -u) != 127.0.0.1 ]]; then
  on_loopback=(unshare --uts)
  [[ $EUID == 0 ]] || on_loopback+=(--user --map-current-user --keep-caps)
  # shellcheck disable=SC2016
  on_loopback+=(sh -c 'hostname localhost && exec "$@"' sh)
  "${on_loopback[@]}" true || fail "cannot keep Slurm on 127.0.0.1; try it as root"
fi

# Below the range that the kernel hands out, and not in use.
free_port() {
  local port
  while true; do
    port=$((20000 + RANDOM % 10000))
    grep -qs ":$(printf %04X $port) " /proc/net/tcp /proc/net/tcp6 || break
  done
  echo $port
}

scratch=$(mktemp -d /tmp/foothold-slurm-XXXXXX)
daemons=()
# shellcheck disable=SC2317,SC2329
stop() {
  if [[ ${#daemons[@]} != 0 ]]; then
    # Jobs would outlive the daemons.
    timeout 10 scancel --partition=test 2>/dev/null || true
    for _ in {1..50}; do
      [[ -n $(timeout 10 squeue --noheader 2>/dev/null) ]] || break
      sleep 0.2
    done
    kill "${daemons[@]}" 2>/dev/null || true
    wait "${daemons[@]}" || true
  fi
  rm -rf "$scratch"
}
trap stop EXIT

# Nothing of the user's own cluster applies here.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SINFO_@}"
export SLURM_CONF=$scratch/slurm.conf
mkdir "$scratch/state" "$scratch/spool"
cat >"$SLURM_CONF" <<EOF
ClusterName=foothold
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/none
CredType=cred/none
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=/dev/null
SlurmdLogFile=/dev/null
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=test Nodes=localhost Default=YES MaxTime=INFINITE State=UP
EOF

# Left to itself, slurmd picks cgroup v2 where that is mounted, and exits unless it is root and has
# systemd. Nothing here uses cgroups. Older versions cannot switch them off, but their v1 plugin does
# nothing until it is used.
version=$(slurmd -V)
version=${version##* }
plugin=cgroup/v1
((${version%%.*} < 25)) || plugin=disabled
echo "CgroupPlugin=$plugin" >"$scratch/cgroup.conf"

"${on_loopback[@]}" slurmctld -D >"$scratch/slurmctld.log" 2>&1 &
daemons+=($!)
"${on_loopback[@]}" slurmd -D -N localhost >"$scratch/slurmd.log" 2>&1 &
daemons+=($!)
until [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; do
  if ((SECONDS > 60)) || ! kill -0 "${daemons[0]}" || ! kill -0 "${daemons[1]}"; then
    tail -n 20 "$scratch"/*.log >&2
    fail "Slurm did not start"
  fi
  sleep 0.2
done

# The tests submit only where this is the configuration in use.
FOOTHOLD_TEST_SLURM=$SLURM_CONF "$@"
