import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Environment } from '../settings/environment.js';
import { decimalOption } from './files.js';

function readPort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Expected a port number.');
  return Number(text);
}

/** The commands for a server and its workers. */
export function addOperatingCommands(program: Command, env: Environment): void {
  const history = program.command('history').description("export, import and backfill the server's history");
  const onBranch = (name: string): Command =>
    history
      .command(name)
      .option('--repo <owner/name>', 'needed when the server knows more than one; gitea:owner/name names its forge too')
      .option('--branch <name>', "the repository's default branch by default");

  onBranch('export')
    .description("print a branch's history as CSV, with a row for each commit")
    .option('--suite <name>', 'only this suite')
    .option('--machine <target>', 'only this kind of machine, such as linux_x64')
    .option('--json', 'print one JSON document instead')
    .action(async (flags) => (await import('../history/export-history.js')).exportHistory(flags, env));

  onBranch('import')
    .description("add results from CSV, an export, or github-action-benchmark's data.js")
    .argument('<file>', 'the file, or - for standard input')
    .option('--suite <name>', 'the suite that they belong to')
    .option('--machine <target>', 'the kind of machine that measured them, such as linux_x64')
    .addOption(new Option('--better <way>', 'for a series whose unit does not tell').choices(['smaller', 'bigger']))
    .addOption(decimalOption())
    .action(async (file, flags) => (await import('../history/import-history.js')).importHistory(file, flags, env));

  history
    .command('backfill')
    .description("have the running server measure a range of a branch's past")
    .argument('<range>', 'oldest first, such as v1.0...main')
    .requiredOption('--repo <owner/name>', 'the repository; gitea:owner/name names its forge too')
    .option('--branch <name>', "the repository's default branch by default")
    .option('--suite <name...>', 'by default, those that run on a push or a schedule')
    .option('--every <n>', 'only every so many commits, counted from the last')
    .action(async (range, flags) => (await import('../history/backfill.js')).backfill(range, flags, env));

  program
    .command('setup')
    .description("create the GitHub App in your browser, or connect to a Gitea, and write the server's settings")
    .addOption(
      new Option('--org <name>', 'the organisation to serve, which on GitHub will own the App').conflicts('user'),
    )
    .option('--user <name>', 'or your own account')
    .option('--public-url <url>', 'where the forge reaches the server; without it, the server polls')
    .addOption(
      new Option(
        '--gitea <url>',
        'a Gitea or Forgejo to serve; its token is asked for, or read from PERFBOT_GITEA_TOKEN',
      ).conflicts(['githubUrl', 'teams', 'private', 'port']),
    )
    .option('--github-url <url>', 'for GitHub Enterprise Server', 'https://github.com')
    .option('--teams', 'let the App read teams, to mention, allow or deny them (default: with --org)')
    .option('--private', 'make an App that only its owner can install, and only its members sign in with')
    .option('--port <number>', 'of the page that it opens on 127.0.0.1; 0 takes a free one', '0')
    .action(async (flags) =>
      flags.gitea === undefined
        ? (await import('../setup/set-up.js')).setUp(flags, env)
        : (await import('../setup/set-up-gitea.js')).setUpGitea(flags, env),
    );

  program
    .command('serve')
    .description("answer GitHub's or Gitea's webhooks, and hand the jobs to workers")
    .addHelpText(
      'after',
      `
Settings are environment variables, which perfbot setup writes to a file. docs/settings.md has them all. An App needs:
  PERFBOT_APP_ID            the GitHub App's id
  PERFBOT_PRIVATE_KEY_FILE  its private key
  PERFBOT_WEBHOOK_SECRET    its webhook secret
  PERFBOT_OWNERS            the users and organisations to serve
  PERFBOT_PUBLIC_URL        where readers of a comment reach this server

Without PERFBOT_REDIS_URL, the server runs a worker of its own.`,
    )
    .action(async () => (await import('../services/run-server.js')).runServer(env));

  program
    .command('worker')
    .description("run a server's jobs on this machine")
    .option('--once', 'take one job, and exit')
    .addHelpText(
      'after',
      `
Settings are environment variables. docs/settings.md has them all. These are required:
  PERFBOT_SERVER_URL    where this machine reaches the server
  PERFBOT_WORKER_TOKEN  from perfbot token add, on the server`,
    )
    .action(async ({ once }) => (await import('../services/run-worker.js')).joinServer(once, env));

  const token = program.command('token').description('manage the tokens with which workers join this server');
  const load = () => import('../services/worker-tokens.js');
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

  program
    .command('backup')
    .description("write the server's database and its jobs' files to a zip, also while it runs")
    .argument('<file>')
    .action(async (file) => (await import('../backup/back-up.js')).backUp(file, env));
  program
    .command('restore')
    .description('fill a new data folder from a backup')
    .argument('<file>')
    .action(async (file) => (await import('../backup/restore.js')).restore(file, env));

  program
    .command('playground')
    .description('try the bot against a local stand-in for GitHub')
    .option('--once', "exit after the bot's reply on the sample pull request")
    .option('--repo <dir>', "offer a local repository's branches as pull requests")
    .option('--port <number>', 'the port of the pages (default: a free one)', readPort)
    .addOption(
      new Option('--sandbox <kind>', 'use plain processes even where containers can be had').choices(['process']),
    )
    .action(async (options) => (await import('../playground/run-playground.js')).runPlayground(options, env));
}
