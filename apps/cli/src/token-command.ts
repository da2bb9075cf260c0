import type { Command as Program } from 'commander';
import type { Environment } from './environment.js';

export function registerToken(program: Program, env: Environment): void {
  const token = program.command('token').description('manage the tokens with which workers join this server');
  const load = () => import('./worker-tokens.js');
  token
    .command('add')
    .description('make a token, and print the command that joins a worker with it')
    .argument('<name>', 'for the machine, or for a group of them')
    .action(async (name) => (await load()).addToken(name, env));
  token
    .command('list')
    .description('show the tokens and their workers')
    .action(async () => (await load()).listTokens(env));
  token
    .command('revoke')
    .description('shut out the workers that have a token, and queue their jobs again')
    .argument('<name>')
    .action(async (name) => (await load()).revokeToken(name, env));
}
