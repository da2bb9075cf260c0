import { PROXIED } from '@perfbot/build';
import { DEFAULT_LANGUAGE, LANGUAGES } from '@perfbot/harnesses';
import { createPipeline, defaultImageOf, type Pipeline, type PipelineSettings } from '@perfbot/pipeline';
import { type AppliedLimits, allowedCores } from '@perfbot/sandbox';
import type { Environment } from '../settings/environment.js';
import { readWorkerMachine } from '../settings/worker-settings.js';
import { type Check, type Finding, only } from './check.js';
import { checkDisk } from './check-disk.js';
import { checkGit } from './check-git.js';
import { checkNoise } from './check-noise.js';

const PULL_MS = 15 * 60_000;

interface Machine {
  settings: Omit<PipelineSettings, 'owner'>;
  systems: Record<string, string>;
  pipeline: Pipeline;
  cores: number[];
}

/** Whether this machine can be a worker. Each check runs after the one before it. */
export function machineChecks(env: Environment): Check[] {
  let machine: Machine | null = null;
  let applied: AppliedLimits | null = null;
  const noEngine = only('skipped', 'It needs the engine.');
  const noImage = only('skipped', `It needs the engine and the image for ${DEFAULT_LANGUAGE.name}.`);

  async function checkEngine(): Promise<Finding[]> {
    const { pipeline: settings, systems = {} } = await readWorkerMachine(env);
    const pipeline = await createPipeline({ ...settings, owner: `doctor ${process.pid}` });
    machine = { settings, systems, pipeline, cores: settings.cores ?? (await allowedCores()).slice(-1) };
    if (pipeline.sandbox === 'docker') return [];
    return only('warning', "Code from a forge runs with all of this user's rights. Unset PERFBOT_SANDBOX.");
  }

  async function checkImages({ settings: { images }, systems, pipeline, cores }: Machine): Promise<Finding[]> {
    const findings: Finding[] = [];
    // The other languages' official images take gigabytes, and a job pulls the one that it needs.
    const ofLanguages = LANGUAGES.flatMap(({ name, harness }) => {
      const image = harness && defaultImageOf(harness, images);
      return image && (name === DEFAULT_LANGUAGE.name || image !== harness.image.name) ? [[name, image] as const] : [];
    });
    const wanted =
      pipeline.sandbox === 'docker' ? [...ofLanguages, ...Object.entries(systems)] : ofLanguages.slice(0, 1);
    for (const [use, image] of wanted) {
      try {
        const limits = await pipeline.tryImage(image, cores, AbortSignal.timeout(PULL_MS));
        if (use === DEFAULT_LANGUAGE.name) applied = limits;
        if (!limits.hasPerl) findings.push(...only('warning', `Add perl to ${image}. Builds and commands need it.`));
      } catch (error) {
        // A worker may well do without the other languages.
        const status = use === DEFAULT_LANGUAGE.name || use in systems ? 'failed' : 'warning';
        const message = `For ${use}: ${(error as Error).message}\nPull it, or name another.`;
        findings.push({ status, message });
      }
    }
    return findings.length > 0 || pipeline.sandbox === 'docker'
      ? findings
      : only('skipped', 'Plain processes use none.');
  }

  return [
    { name: 'engine', run: checkEngine },
    { name: 'git', run: () => checkGit(env) },
    { name: 'images', run: () => (machine ? checkImages(machine) : noEngine) },
    { name: 'limits and pinning', run: () => (machine && applied ? checkLimits(machine, applied) : noImage) },
    { name: 'build network', run: () => (machine ? checkNetwork(machine.settings) : noEngine) },
    {
      name: "worker's disk",
      run: () =>
        machine ? checkDisk(machine.settings.dataDir, machine.settings.cacheBytes, 'PERFBOT_CACHE_MB') : noEngine,
    },
    { name: 'noise', run: () => (machine && applied ? checkNoise(machine.pipeline) : noImage) },
  ];
}

/** By what a program in the sandbox sees, since an engine drops in silence what its kernel can't do. */
function checkLimits({ settings: { limits }, cores }: Machine, applied: AppliedLimits): Finding[] {
  const exceeds = (seen: number | null, wanted: number): boolean => seen === null || seen > wanted;
  const lacks: [boolean, string, string][] = [
    [exceeds(applied.memoryBytes, limits.memoryBytes), 'Memory is not limited', 'memory'],
    [exceeds(applied.processes, limits.processes), 'Processes are not limited', 'pids'],
    [
      `${applied.cores}` !== `${cores.toSorted((a, b) => a - b)}`,
      `Programs are not pinned to the cores ${cores}`,
      'cpuset',
    ],
  ];
  return lacks.flatMap(([isLacking, what, controller]) =>
    isLacking
      ? only('warning', `${what}. Use containers, on an engine that has the ${controller} cgroup controller.`)
      : [],
  );
}

function checkNetwork({ sandbox, buildNetwork, buildHosts }: Machine['settings']): Finding[] {
  if (sandbox.kind === 'process') return only('warning', 'Plain processes reach all that this machine can.');
  if (buildNetwork === 'none') return only('ok', 'Builds have no network, and so can install nothing.');
  if (buildNetwork !== PROXIED) {
    const reach =
      buildNetwork === 'host' ? "this machine's own services" : 'private addresses, unless you have closed them';
    return only(
      'warning',
      `On the network ${buildNetwork}, a pull request's build can reach ${reach}. Unset PERFBOT_BUILD_NETWORK.`,
    );
  }
  return buildHosts.flatMap((host) =>
    /:\d+$/.test(host)
      ? []
      : only('warning', `Builds can reach every port of ${host}. Name one in PERFBOT_BUILD_HOSTS.`),
  );
}
