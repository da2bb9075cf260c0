import { MACHINE_API } from '@perfbot/contracts/machine';
import type { NewMachine } from './provider.js';

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * The script with which cloud-init makes a Debian machine run its one job, and then switch itself off.
 * Programs on the machine can read it, so its one secret is spent before any job's code is there.
 */
export function userData({ name, token, deadline }: NewMachine, serverUrl: string): string {
  return `#!/bin/sh
set -eu
trap 'shutdown -P now' EXIT
shutdown -P "+$(((${Math.floor(deadline / 1000)} - $(date +%s)) / 60))"
# A restart would forget the deadline.
printf '#!/bin/sh\\nshutdown -P now\\n' > /var/lib/cloud/scripts/per-boot/perfbot
chmod +x /var/lib/cloud/scripts/per-boot/perfbot
# Nothing from here on needs the metadata service. Some clouds have their DNS at its address.
ip rule add to 169.254.169.254 ipproto tcp dport 80 prohibit

if ! { command -v curl && command -v docker && command -v git && command -v node; } > /dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt='apt-get --quiet --yes --option DPkg::Lock::Timeout=300 --option Acquire::Retries=3'
  $apt update
  $apt install --no-install-recommends apparmor ca-certificates curl docker.io docker-cli git git-lfs nodejs
fi
# An upgrade in the background would disturb the timings.
systemctl stop apt-daily.timer apt-daily-upgrade.timer || true
systemctl start docker
id perfbot > /dev/null 2>&1 || useradd --system --create-home --home-dir /var/lib/perfbot --groups docker perfbot

export PERFBOT_SERVER_URL=${quoted(serverUrl)}
export PERFBOT_MACHINE=${quoted(name)}
export PERFBOT_MACHINE_TOKEN=${quoted(token)}
cd ~perfbot
curl --fail --silent --show-error --retry 30 --retry-delay 10 --retry-all-errors --output boot.mjs \\
  "$PERFBOT_SERVER_URL${MACHINE_API}/boot.mjs"
runuser --user perfbot -- node boot.mjs
`;
}
