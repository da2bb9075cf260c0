import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@perfbot/contracts';
import { defaultBranches, findRepository } from '../local-repository.js';
import { ASSETS, MANIFEST } from '../own-files.js';
import { writeNew } from './write-new.js';

const TEMPLATES = new URL('workflows/', ASSETS);
/** For a perfbot that no release has made. Nobody can take an account of this name, and so serve code under it. */
const NOWHERE = `your_account/perfbot@${'0'.repeat(40)}`;
const UNRELEASED = `They can't run yet. This perfbot is not from a release, so it doesn't know where its built Action is.
Get a release, as in step 1 of perfbot's docs/guides/action.md. Then name it: perfbot init --action OWNER/perfbot@v0`;

const pinned = (action: string): string => `${action} # v${MANIFEST.version}`;

interface Flags {
  repo: string;
  /** Where the Action is, if the user has said. */
  action: string | true;
  force?: boolean;
  json?: boolean;
}

export async function writeWorkflows({ repo, action: named, force = false, json }: Flags): Promise<void> {
  const action = named === true ? (MANIFEST.action ?? NOWHERE) : named;
  if (!/^[\w-]+\/[\w.-]+@[\w./-]+$/.test(action))
    throw new InputError(`--action: expected OWNER/REPOSITORY@REF, and not ${action}.`);
  const repository = await findRepository(repo);
  const branch = (await defaultBranches(repository))[0]?.name ?? 'main';
  // In a workflow's filter these would be a pattern.
  const filter = JSON.stringify(branch.replace(/[+!]/g, '\\$&'));
  const uses = named === true ? pinned(action) : action;

  const files: Record<string, string> = {};
  let areDrafts = true;
  for (const name of (await readdir(TEMPLATES)).sort().reverse()) {
    const path = join(repository, '.github/workflows', name);
    const template = await readFile(new URL(name, TEMPLATES), 'utf8');
    const using = (one: string): string =>
      template.replaceAll('PERFBOT_ACTION', one).replace('DEFAULT_BRANCH', () => filter);
    files[path] = using(uses);
    // Files that only wait for the Action's name hold nothing of the user's.
    areDrafts &&= (await readFile(path, 'utf8').catch(() => null)) === using(pinned(NOWHERE));
  }
  await writeNew(files, force || areDrafts);

  const paths = Object.keys(files);
  if (json) return console.log(JSON.stringify({ paths, action, branch }, null, 2));
  console.log(`Wrote ${paths.join(' and ')}.`);
  console.log(
    action === NOWHERE
      ? UNRELEASED
      : `Commit them to ${branch}. Each pull request is then measured, and \`@perfbot help\` answers in a comment.`,
  );
}
