import {
  type Applies,
  findWhatApplies,
  type GitRepository,
  type Layer,
  pinSource,
  provideDataSets,
} from '@perfbot/build';
import type { Plan } from '@perfbot/config';
import type { Notes } from '../notes.js';

interface Inputs extends Notes {
  /** For every side. */
  layers: Layer[];
  applies: Applies;
}

/** What a suite needs beside the commits: its data sets, its other repository, and the history for `since`. */
export function fetchInputs({ suite, task: { request } }: Plan, repository: GitRepository): Promise<Inputs> {
  return repository.log.step('fetch', [], async () => {
    await provideDataSets(repository, suite?.data ?? {});
    const layer = suite?.source && (await pinSource(repository, suite.source, request.suite?.sourceCommit));
    const source = layer && suite.source ? { repository: suite.source.repository, commit: layer.commit } : null;
    return {
      layers: layer ? [layer] : [],
      applies: await findWhatApplies(repository, request.sides, suite?.benchmarks ?? []),
      suite: { params: suite?.params, source },
    };
  });
}
