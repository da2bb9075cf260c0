import { StepError } from '../step-error.js';
import { matchesGlob } from './name-glob.js';

const NAMES_IN_EXCERPT = 20;

/** Whether any glob matches the name, with or without its parameters, and its file and groups. */
export function matchesFilters(name: string, globs: string[]): boolean {
  const names = [name, name.split(' > ').at(-1) ?? name].flatMap((one) => [one, one.split('(', 1)[0] ?? one]);
  return globs.length === 0 || globs.some((glob) => names.some((one) => matchesGlob(one, glob)));
}

/** Whether the globs may match a name of which only the start is known. `hasGroups` if the rest may hold ` > `. */
export function mayMatchFilters(start: string, globs: string[], hasGroups: boolean): boolean {
  function mayMatch(glob: string): boolean {
    const [fixed, text] = [[...(glob.split('*', 1)[0] ?? '')], [...start]];
    const length = Math.min(fixed.length, text.length);
    const agree = matchesGlob(text.slice(0, length).join(''), fixed.slice(0, length).join(''));
    return (agree && (glob.includes('*') || fixed.length >= text.length)) || (hasGroups && !glob.includes(' > '));
  }
  return matchesFilters(start, globs) || globs.some(mayMatch);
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
