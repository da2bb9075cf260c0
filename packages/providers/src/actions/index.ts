import { values } from '@perfbot/config';
import { COMMON_KEYS, refuse, traitsOfAll, withImplied } from '../entry.js';
import type { ProviderKind } from '../provider.js';
import { Actions, type ActionsSettings } from './actions.js';

const RUNNERS: Record<string, string> = {
  'linux x64': 'ubuntu-24.04',
  'linux arm64': 'ubuntu-24.04-arm',
  'windows x64': 'windows-2025',
  'windows arm64': 'windows-11-arm',
  'macos x64': 'macos-15-intel',
  'macos arm64': 'macos-15',
};

const entrySchema = values
  .keys({
    ...COMMON_KEYS,
    repository: values.matching(/^[A-Za-z\d][\w-]*\/(?!\.\.?$)[\w.-]+$/, 'owner/name'),
    runner: values.matching(/^[\w. -]+$/, "a runner's label, such as ubuntu-24.04").optional(),
    'self-hosted': values.flag.default(false),
  })
  .transform(({ tags, env, repository, runner, 'self-hosted': allowsSelfHosted }, context) => {
    const { system, architecture } = traitsOfAll(tags);
    if (runner && !(system && architecture))
      return refuse(context, 'tags', "expected that runner's system and architecture among them, as in linux_x64");
    const pair = [system ?? 'linux', architecture ?? (system === 'macos' ? 'arm64' : 'x64')];
    const settings = { repository, runner: runner ?? RUNNERS[pair.join(' ')] ?? '', allowsSelfHosted };
    return { tags: withImplied([...tags, ...pair]), env, settings };
  });

export const actions: ProviderKind<ActionsSettings> = {
  key: 'actions',
  enforcesDeadline: true,
  schema: () => entrySchema,
  placeOf: ({ repository }) => repository.toLowerCase(),
  connect: async (settings, context) => new Actions(settings, context),
};
