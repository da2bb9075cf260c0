import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, ConfigError, MAX_CONFIG_BYTES, parseConfig } from '@perfbot/config';
import { CONFIG_PATH, InputError } from '@perfbot/contracts';
import { findRepository } from '../local-repository.js';
import { readTextFile } from '../text-file.js';
import { type Check, only, type Subject } from './check.js';
import { checkPaths } from './check-paths.js';
import { checkTargets } from './check-targets.js';
import { locator } from './locate.js';

/** Null where no file was named and there is none. */
export async function configChecks(subject: Subject): Promise<Check[] | null> {
  // The working directory need not be in a repository.
  const repository = await (subject.repo === undefined
    ? findRepository('.').catch(() => null)
    : findRepository(subject.repo));
  const path = subject.config ?? join(repository ?? '.', CONFIG_PATH);
  const shownPath = subject.config ?? CONFIG_PATH;
  const name = 'configuration';
  if (subject.config === undefined && !existsSync(path)) return null;

  let text: string;
  let config: Config;
  try {
    // Twice the limit leaves room for UTF-16.
    text = await readTextFile(path, 2 * MAX_CONFIG_BYTES + 2);
    config = parseConfig(text, shownPath);
  } catch (error) {
    if (!(error instanceof ConfigError || error instanceof InputError)) throw error;
    return [{ name, run: () => only('failed', error.message) }];
  }
  const locate = locator(shownPath, text);
  const noRepository = only('skipped', 'This is not a git repository. To check the paths, name one with --repo.');
  return [
    { name, run: () => config.brokenSuites.flatMap((suite) => only('failed', suite.mistake)) },
    { name: 'targets', run: () => checkTargets(config, locate) },
    { name: 'paths', run: () => (repository ? checkPaths(config, repository, locate) : noRepository) },
  ];
}
