import type { Command as Program } from 'commander';
import type { Outcome, Subject } from './doctor/check.js';
import type { Environment } from './environment.js';
import { spellControls } from './render-reading.js';

export function registerDoctor(program: Program, env: Environment): void {
  program
    .command('doctor')
    .description("check a repository's configuration, or this server or worker, and say what to mend")
    .option('--repo <dir>', 'the repository (default: the one that holds the working directory)')
    .option('--config <file>', 'a configuration to check in place of .github/perfbot.yml')
    .option('--json', 'print one JSON document')
    .action((flags) => doctor(flags, env));
}

async function doctor({ json, ...subject }: Subject & { json?: boolean }, env: Environment): Promise<void> {
  const { runChecks } = await import('./doctor/checks.js');
  const print = (lines: string[]): void => console.log(lines.map(spellControls).join('\n'));
  const checks: Outcome[] = [];
  for await (const outcome of runChecks(subject, env)) {
    checks.push(outcome);
    if (!json) print(linesOf(outcome));
  }
  if (json) print(JSON.stringify({ checks }, null, 2).split('\n'));
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = 2;
}

function linesOf({ name, status, findings }: Outcome): string[] {
  return [
    `${status.padEnd(8)}${name}`,
    ...findings.flatMap(({ message }) => message.split('\n').map((line) => `        ${line}`)),
  ];
}
