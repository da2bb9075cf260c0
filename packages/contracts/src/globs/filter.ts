import { StepError } from '../step-error.js';
import { matchesGlob } from './name-glob.js';

const NAMES_IN_EXCERPT = 20;

/** Whether any glob matches the name, with or without its parameters, and its file and groups. */
export function matchesFilters(name: string, globs: string[]): boolean {
  const names = [name, name.split(' > ').at(-1) ?? name].flatMap((one) => [one, one.split('(', 1)[0] ?? one]);
  return globs.length === 0 || globs.some((glob) => names.some((one) => matchesGlob(one, glob)));
}

export function listOfNames(names: string[]): string {
  return [...names.slice(0, NAMES_IN_EXCERPT), ...(names.length > NAMES_IN_EXCERPT ? ['…'] : [])].join('\n');
}

export function noMatchError(globs: string[], names: string[]): StepError {
  return new StepError(
    `No benchmark matches ${globs.join(' ')}. These exist:`,
    listOfNames(names),
    'error',
    'no-match',
  );
}
