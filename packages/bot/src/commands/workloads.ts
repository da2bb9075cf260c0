import type { Config, Suite } from '@perfbot/config';
import type { RepositoryReader } from '@perfbot/forge';
import type { Host } from '../host.js';
import { brokenSuite } from '../messages/suites.js';
import type { RepositoryConfig } from '../repository-config.js';
import type { PlannedSuite } from '../run-plan.js';
import { Refusal } from './refusal.js';
import { pinSource } from './suite-source.js';
import { defaultTargets } from './targets.js';

/** A suite, or with no name the snippet, and where it is to run. */
export interface Workload {
  name: string | null;
  /** Null for the snippet, and for a suite with a mistake. */
  planned: PlannedSuite | null;
  /** Never empty: any worker is the target with no tags. */
  targets: string[][];
  /** Why it can't run, in Markdown. */
  mistake: string | null;
  /** It is known also of a suite whose source or target is refused. */
  failsOnWorse?: boolean;
}

/** What replaces the suite's own choices. */
interface Overrides {
  targets?: string[][];
  params?: Record<string, string>;
  sourceCommit?: string | null;
}

export async function planWorkload(
  host: Host,
  reader: RepositoryReader,
  config: RepositoryConfig,
  suite: Suite,
  { targets: named = [], params = {}, sourceCommit = null }: Overrides = {},
): Promise<Workload> {
  const { name } = suite;
  const failsOnWorse = suite['fail-on'] === 'worse';
  let targets: string[][] = [[]];
  try {
    targets = named.length > 0 ? named : defaultTargets(host, config, suite);
    const source = await pinSource(host, reader, suite, sourceCommit);
    const planned = {
      request: { name, params, sourceCommit: source?.commit ?? null },
      privateSourceId: source?.privateId ?? null,
      failsOnWorse,
    };
    return { name, planned, targets, mistake: null, failsOnWorse };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { name, planned: null, targets, mistake: error.message, failsOnWorse };
  }
}

export function brokenWorkload(
  { place }: RepositoryConfig,
  { name, mistake }: Config['brokenSuites'][number],
): Workload {
  return { name, planned: null, targets: [[]], mistake: brokenSuite(place, name, mistake) };
}
