import { Option, type Command as Program } from 'commander';
import type { Environment } from './environment.js';

export function registerSetup(program: Program, env: Environment): void {
  program
    .command('setup')
    .description("create the GitHub App in your browser, and write the server's settings")
    .addOption(new Option('--org <name>', 'the organisation to serve, which will own the App').conflicts('user'))
    .option('--user <name>', 'or your own account')
    .option('--public-url <url>', 'where GitHub reaches the server; without it, the server polls')
    .option('--github-url <url>', 'for GitHub Enterprise Server', 'https://github.com')
    .option('--teams', 'let the App read teams, to mention, allow or deny them (default: with --org)')
    .option('--private', 'make an App that only its owner can install, and only its members sign in with')
    .option('--port <number>', 'of the page that it opens on 127.0.0.1 (default: a free one)', '0')
    .action(async (flags) => (await import('./setup/set-up.js')).setUp(flags, env));
}
