import { readFileSync } from 'node:fs';

/** Where cgroup v2 is mounted: alone, or beside v1. */
const HIERARCHIES = ['/sys/fs/cgroup', '/sys/fs/cgroup/unified'];

/**
 * The nanoseconds in which a running container had work for a core, and others held it. Null where the kernel keeps no such
 * account, or this process can't see it.
 */
export function coreWaitsOf(containerId: string): number | null {
  // The two cgroup drivers of Docker, and those of Podman.
  const docker = [`system.slice/docker-${containerId}.scope`, `docker/${containerId}`];
  const podman = [`machine.slice/libpod-${containerId}.scope`, `libpod_parent/libpod-${containerId}`];
  for (const group of [...docker, ...podman]) {
    for (const hierarchy of HIERARCHIES) {
      // `some` would also count the container's processes waiting for each other.
      const micros = /^full .* total=(\d+)$/m.exec(textOf(`${hierarchy}/${group}/cpu.pressure`))?.[1];
      if (micros) return Number(micros) * 1000;
    }
  }
  return null;
}

function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
