import type Docker from 'dockerode';
import { connect } from './engine.js';
import { podmanControllers } from './podman.js';

const NO_LIMITS = "The container engine can't limit memory or processes.";
const NO_CGROUP_V2 = `${NO_LIMITS} A rootless engine needs cgroup v2, and this machine has v1.`;
export const NO_CONTROLLERS = `${NO_LIMITS} Enable those cgroup controllers.`;

/** Where engines differ behind the one API. */
export interface EngineTraits {
  isPodman: boolean;
  /** Its containers' root is the user that started it. */
  isRootless: boolean;
  canPin: boolean;
  /** Why it can't limit memory and processes, or null where it can. */
  lackOfLimits: string | null;
}

export async function readTraits(docker: Docker): Promise<EngineTraits> {
  const { SecurityOptions, Rootless, CgroupVersion, MemoryLimit, PidsLimit, CPUSet } = await docker.info();
  const isPodman = (await docker.version()).Components?.some(({ Name }) => Name === 'Podman Engine') ?? false;
  const isRootless = Boolean(Rootless || SecurityOptions?.includes('name=rootless'));
  const controllers = isPodman ? await podmanControllers(docker) : null;
  const canPin = controllers?.includes('cpuset') ?? Boolean(CPUSet);
  const canLimit = controllers
    ? ['memory', 'pids'].every((name) => controllers.includes(name))
    : MemoryLimit && PidsLimit;
  const lack = isRootless && CgroupVersion === '1' ? NO_CGROUP_V2 : NO_CONTROLLERS;
  return { isPodman, isRootless, canPin, lackOfLimits: canLimit ? null : lack };
}

export async function lackOfLimitsAt(socket: string): Promise<string | null> {
  return (await readTraits(await connect(socket))).lackOfLimits;
}
