import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import semver from 'semver';
import { z } from 'zod';
import type { BuildSandbox } from '../../harness.js';
import { SUPPORTED } from '../toolchain.js';
import type { Needs } from './needs.js';

const MAX_PYTHONS = 6;
/** A folder that the path has twice, as /bin and /usr/bin, counts once. */
const ON_PATH = `IFS=:; for bin in $PATH; do case $bin in /*) [ ! -x "$bin/python3" ] || (cd -P "$bin" && echo "$PWD/python3") ;; esac; done >&4`;

const surveySchema = z.object({
  executable: z.string(),
  version: z.string(),
  acceptedVersions: z.string(),
  packageFolders: z.array(z.string()),
  missing: z.array(z.string()),
  unmet: z.array(z.string()),
  /** Those of `unmet` that it has in no version. */
  absent: z.array(z.string()),
});

/** A Python, with the modules that it lacks and the requirements that it doesn't meet. */
export type Python = z.infer<typeof surveySchema>;

export interface Pythons {
  chosen: Python;
  /** Those that lack less. Their packages may serve where none can be installed. */
  others(): Promise<Python[]>;
}

/**
 * Of the Pythons on the path that meet the pin, the first that lacks least of what the benchmarks import. The
 * requirements have no say, since they could give the sides different interpreters.
 */
export async function choosePython(sandbox: BuildSandbox, { modules, essential, projects }: Needs): Promise<Pythons> {
  const backends = projects.flatMap(({ buildRequirements }) => buildRequirements ?? []);
  const requirements = [...essential, ...backends, ...(backends.length > 0 ? WHEEL_BUILDERS : [])];
  const wanted = await sandbox.write('wanted.json', JSON.stringify({ modules, requirements }));
  const found = await sandbox.inspect({ command: ['sh', '-c', ON_PATH], env: {} });
  const pending = [...new Set(found.split('\n').filter(Boolean))].slice(0, MAX_PYTHONS);
  const surveyed: Python[] = [];
  async function surveyNext(): Promise<void> {
    const command = [pending.shift() ?? '', '-B', `${sandbox.folders.tools}/python/builder/survey.py`, wanted];
    const answer = await sandbox.inspect({ command, env: {} }).catch((error: unknown) => {
      // It is too old, or a shim with nothing behind it.
      if (error instanceof StepError && !error.code) return null;
      throw error;
    });
    if (answer) surveyed.push(surveySchema.parse(JSON.parse(answer)));
  }
  const lackOf = ({ missing }: Python): number => missing.length + (missing.includes('pytest') ? 0.5 : 0);
  const best = (): Python | undefined =>
    surveyed
      .filter(({ version, acceptedVersions }) =>
        [SUPPORTED, acceptedVersions].every((range) => semver.satisfies(semver.coerce(version) ?? '', range)),
      )
      .toSorted((a, b) => lackOf(a) - lackOf(b))[0];
  while (pending.length > 0 && best()?.missing.length !== 0) await surveyNext();

  const chosen = best();
  if (!chosen)
    throw new StepError(
      `The benchmarks need python3, in version 3.8 or later. Install it, or set image in ${CONFIG_PATH}.`,
    );
  async function others(): Promise<Python[]> {
    while (pending.length > 0) await surveyNext();
    const lacks = (python?: Python): string[] => [
      ...(python?.missing ?? []),
      ...(python?.absent.filter((one) => essential.includes(one)) ?? []),
    ];
    return surveyed.filter((other) => lacks(chosen).some((one) => !lacks(other).includes(one)));
  }
  return { chosen, others };
}

/** Older releases of setuptools need the second. */
export const WHEEL_BUILDERS = ['setuptools>=70.1', 'wheel'];
