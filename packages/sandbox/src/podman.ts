// What Podman needs beyond Docker's API.
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import type Docker from 'dockerode';

/** Podman's own default for open files and for processes. */
const MOST = 1_048_576;

const read = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');

/** A call of Podman's own API, which it serves on the same socket. */
function libpod<Answer>(modem: Docker['modem'], method: string, path: string, options?: object): Promise<Answer> {
  const request = { method, path: `/libpod/${path}`, options, statusCodes: { 200: true, 201: true } };
  return promisify(modem.dial.bind(modem))(request) as Promise<Answer>;
}

/** The cgroup controllers that it may use. Through Docker's API it claims them all, and ignores limits that it can't set. */
export async function podmanControllers({ modem }: Docker): Promise<string[]> {
  return (await libpod<{ host: { cgroupControllers?: string[] } }>(modem, 'GET', 'info')).host.cgroupControllers ?? [];
}

/** Podman 4 lacks Docker's call for this. The container must be running. */
export async function pinInPodman({ id, modem }: Docker.Container, cpus: string): Promise<void> {
  await libpod(modem, 'POST', `containers/${id}/update`, { cpu: { cpus } });
}

/** From the kernel's count in cgroup v2 or v1, since Podman can miss such a kill. The container must be running. */
export async function ranOutOfMemoryInPodman({ id, modem }: Docker.Container): Promise<boolean> {
  const { State } = await libpod<{ State: { CgroupPath?: string } }>(modem, 'GET', `containers/${id}/json`);
  if (!State.CgroupPath) return false;
  const files = [`${State.CgroupPath}/memory.events`, `/memory${State.CgroupPath}/memory.oom_control`];
  const counts = await Promise.all(files.map((file) => read(`/sys/fs/cgroup${file}`)));
  return counts.some((text) => /^oom_kill [1-9]/m.test(text));
}

/**
 * This process's hard limits, where they are below Podman's. Once a request names any ulimit, Podman drops those of
 * containers.conf for its own, and starts nothing on a machine that allows less.
 */
export async function podmanUlimits(): Promise<Docker.Ulimit[]> {
  const limits = await read('/proc/self/limits');
  const hard = (label: string): number =>
    Number(new RegExp(`^Max ${label} +\\S+ +(\\d+)`, 'm').exec(limits)?.[1] ?? MOST);
  // Podman lowers its own limit on processes to this.
  const pids = Number(await read('/proc/sys/kernel/pid_max')) || MOST;
  return Object.entries({ nofile: hard('open files'), nproc: Math.min(hard('processes'), pids) })
    .filter(([, limit]) => limit < MOST)
    .map(([Name, limit]) => ({ Name, Soft: limit, Hard: limit }));
}
