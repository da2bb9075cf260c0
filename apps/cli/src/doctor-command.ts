import type { Command as Program } from 'commander';
import type { Outcome, Subject } from './doctor/check.js';
import { spellControls } from './render-reading.js';

export function registerDoctor(program: Program): void {
  program
    .command('doctor')
    .description("check a repository's configuration, and say how to mend it")
    .option('--repo <dir>', 'the repository (default: the one that holds the working directory)')
    .option('--config <file>', 'a configuration to check in place of .github/perfbot.yml')
    .option('--json', 'print one JSON document')
    .action(doctor);
}

async function doctor({ json, ...subject }: Subject & { json?: boolean }): Promise<void> {
  const { runChecks } = await import('./doctor/checks.js');
  const checks = await runChecks(subject);
  const lines = json ? JSON.stringify({ checks }, null, 2).split('\n') : checks.flatMap(linesOf);
  console.log(lines.map(spellControls).join('\n'));
  if (checks.some(({ status }) => status === 'failed')) process.exitCode = 2;
}

function linesOf({ name, status, findings }: Outcome): string[] {
  return [`${status.padEnd(8)}${name}`, ...findings.map(({ message }) => `        ${message}`)];
}
