// Which pushes and pull requests start a suite, in the words and patterns of a GitHub workflow.
import picomatch from 'picomatch';
import { z } from 'zod';
import { keys, list, listOf, matching, paths } from './values.js';
import { FILTER_ADVICE } from './workflow-advice.js';

const PULL_REQUEST_TYPES = ['opened', 'reopened', 'synchronize'];

const branches = listOf(
  matching(/^(?!!?(refs\/|\$))\S+$/, 'a name or a glob with no spaces and no refs/heads/, as in [main, release/*]'),
  'a branch, or a list of them',
);

function filled(globs: z.ZodType<string[]>): z.ZodType<string[]> {
  return globs.refine(({ length }) => length > 0, 'is empty. Add a glob, or leave it out');
}

const filters = {
  branches: filled(branches).describe('Globs of branches. For a pull request, they are its base.').optional(),
  'branches-ignore': filled(branches).describe('Every branch but those that match these globs.').optional(),
  paths: filled(paths).describe('Only when a file that matches these globs has changed.').optional(),
  'paths-ignore': filled(paths).describe('Only when a file that matches none of these globs has changed.').optional(),
};
export type EventFilter = z.infer<z.ZodObject<typeof filters>>;

/** As in a workflow, a key with no value asks for the event with no filter. */
function event(schema: z.ZodType<EventFilter>): z.ZodType<EventFilter | undefined> {
  const checked = schema.check(({ value, issues }) => {
    for (const key of ['branches', 'paths'] as const) {
      if (!value[key] || !value[`${key}-ignore`]) continue;
      const message = `doesn't go with ${key}. Add its globs there, each with ! before it and in quotes`;
      issues.push({ code: 'custom', input: value, path: [`${key}-ignore`], message });
    }
  });
  return z
    .union([checked, z.boolean(), z.null()], 'expected true, or keys, as in { branches: [main] }')
    .transform((value) => (value === false ? undefined : value === true ? {} : (value ?? {})));
}

const types = list.refine(
  (names) => [...new Set(names)].sort().join() === PULL_REQUEST_TYPES.join(),
  `can only be [${PULL_REQUEST_TYPES.join(', ')}], which is the default, drafts included. ` +
    'To run a suite on request, as with a label, write phrase in place of pull_request',
);

export const pushSchema = event(keys(filters, FILTER_ADVICE));
export const pullRequestSchema = event(
  keys({ ...filters, types: types.describe('Always opened, reopened and synchronize.').optional() }, FILTER_ADVICE),
);

/** Undefined where the filter says nothing of branches. */
export function allowsBranch(filter: EventFilter, branch: string): boolean | undefined {
  if (filter.branches) return matcher(filter.branches)(branch);
  return filter['branches-ignore'] && !matcher(filter['branches-ignore'])(branch);
}

/** Whether a change to a file starts the suite. Undefined where the filter says nothing of paths. */
export function pathFilter(filter: EventFilter): ((path: string) => boolean) | undefined {
  // Here `packages/*` stands for all that is in those folders, as it does in the rest of the file.
  if (filter.paths) return matcher(filter.paths.map((glob) => glob.replace(/(?<!\*)\*$/, '**')));
  const isIgnored = filter['paths-ignore'] && matcher(filter['paths-ignore']);
  return isIgnored && ((path) => !isIgnored(path));
}

/** The last glob that matches decides. Exclusions at the start have nothing before them, so they count at the end. */
function matcher(globs: string[]): (name: string) => boolean {
  const first = globs.findIndex((glob) => !glob.startsWith('!'));
  const ordered = first === -1 ? ['**', ...globs] : [...globs.slice(first), ...globs.slice(0, first)];
  const rules = ordered.map((glob) => ({
    includes: !glob.startsWith('!'),
    matches: picomatch(plainGlobs(glob.replace(/^!/, '')), {
      dot: true,
      noextglob: true,
      nonegate: true,
      windows: false,
    }),
  }));
  return (name) => rules.findLast(({ matches }) => matches(name))?.includes ?? false;
}

/** In a workflow, `**.js` crosses folders, `[0-9]+` repeats, and the `x` of `*.jsx?` is optional. */
function plainGlobs(pattern: string): string[] {
  const glob = pattern.replace(/\/+$/, '').replace(/[()|]|(?<!\])\+/g, '\\$&');
  const inName = /(?<=[^/*])\*\*|\*\*(?=[^/*])/g;
  const readings = [glob.replace(inName, '*'), glob.replace(inName, '*/**/*')].flatMap((one) => [
    one,
    one.replace(/(\w)\?/g, '{$1,}'),
  ]);
  const inFolder = glob.endsWith('*') ? [] : [`${glob}/**`];
  return [...new Set([...readings, ...inFolder])];
}
