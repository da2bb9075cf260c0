import { codeSpan, Refusal } from './refusal.js';

export function missingValue(option: string, what: string, example: string): Refusal {
  return new Refusal(`\`${option}\` needs ${what}, as in \`${option} ${example}\`.`);
}

export function wrongValue(option: string, value: string, what: string, example: string): Refusal {
  return new Refusal(`\`${option}\` needs ${what}, as in \`${option} ${example}\`, not ${codeSpan(value)}.`);
}

export function twoValues(option: string, one: string, other: string): Refusal {
  return new Refusal(`${codeSpan(option)} is given twice, as ${codeSpan(one)} and ${codeSpan(other)}. Keep one.`);
}

/** Values reach other programs' command lines, where `-` starts an option and `@` names a file of options. */
export function refuseOptionLike(option: string, value: string): void {
  if (!/^\s*[-@]/.test(value)) return;
  throw new Refusal(`A value of \`${option}\` can't start with \`-\` or \`@\`. Change ${codeSpan(value)}.`);
}
