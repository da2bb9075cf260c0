import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Environment } from './environment.js';
import type { PlaygroundOptions } from './playground/run-playground.js';

function readPort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Expected a port number.');
  return Number(text);
}

export function registerPlayground(program: Command, env: Environment): void {
  program
    .command('playground')
    .description('try the bot against a local stand-in for GitHub')
    .option('--once', "exit after the bot's reply on the sample pull request")
    .option('--repo <dir>', "offer a local repository's branches as pull requests")
    .option('--port <number>', 'the port of the pages (default: a free one)', readPort)
    .addOption(
      new Option('--sandbox <kind>', 'use plain processes even where containers can be had').choices(['process']),
    )
    .action(async (options: PlaygroundOptions) => {
      const { runPlayground } = await import('./playground/run-playground.js');
      await runPlayground(options, env);
    });
}
