import type { Command as Program } from 'commander';

interface Flags {
  repo: string;
  force?: boolean;
  json?: boolean;
}

export function registerInit(program: Program): void {
  program
    .command('init')
    .description('write a first .github/perfbot.yml from the benchmarks that a repository holds')
    .option('--repo <dir>', 'the repository', '.')
    .option('--force', 'replace a configuration that is already there')
    .option('--json', 'print one JSON document')
    .action(init);
}

async function init({ repo, force = false, json }: Flags): Promise<void> {
  const { writeFirstConfig } = await import('./init/write-config.js');
  const { path, suites } = await writeFirstConfig(repo, force);
  if (json) console.log(JSON.stringify({ path, suites }, null, 2));
  else if (suites.length === 0) console.log(`Found no benchmarks, so ${path} has an example to start from.`);
  else {
    console.log(`Wrote ${path}, with ${suites.length === 1 ? 'the suite' : 'the suites'} ${suites.join(', ')}.`);
    console.log(`Commit it, and try: perfbot run --base HEAD~1 --head HEAD --suite ${suites[0]}`);
  }
}
