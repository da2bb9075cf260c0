import { HARNESS_OPTIONS, listed, SNIPPET_LANGUAGES } from '@perfbot/harnesses/syntaxes';
import { type Command, Option } from 'commander';
import type { Environment } from '../settings/environment.js';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** The commands for a local repository. */
export function addRepositoryCommands(program: Command, env: Environment): void {
  const owners = listed(HARNESS_OPTIONS.map(({ owner }) => owner));
  const extensions = listed(SNIPPET_LANGUAGES.flatMap(({ extensions }) => extensions.slice(0, 1)));
  const snippet = new Option('--snippet <file>', `the benchmarks: a ${extensions} file`);
  const sandbox = new Option('--sandbox <kind>', 'where the code runs; default: docker where it can be had').choices([
    'docker',
    'process',
  ]);
  program
    .command('run')
    .description('compare the work tree, or commits, of a local repository, which is left untouched')
    .usage(`[--base REF] [--head REF] [--snippet FILE | --suite NAME] [options] [-- ${owners} options]`)
    .argument('[harness-options...]', `${owners}'s own options, after --`)
    .option(
      '--base <ref>',
      'the commit to compare against; the default branch means where the head left it; default: that branch, but none with --head',
    )
    .option('--head <ref>', 'the commit to judge; may repeat; default: the work tree', collect)
    .addOption(
      new Option('--list', "print the names of the head's benchmarks, and measure none").conflicts(['failOn', 'out']),
    )
    .option('--repo <dir>', 'the repository', '.')
    .addOption(snippet.conflicts(['suite', 'param', 'sourceCommit']))
    .addOption(
      new Option('--command <command>', 'a shell command to time on each side; may repeat')
        .argParser(collect)
        .conflicts(['snippet', 'suite', 'param', 'sourceCommit']),
    )
    .option('--suite <name>', 'a suite of the configuration; may repeat; default: the default suites', collect)
    .option('--param <name=value>', "a suite's parameter; may repeat", collect)
    .option('--source-commit <hash>', "the commit of the other repository that holds a suite's benchmarks")
    .addOption(sandbox)
    .option('--filter <glob...>', 'only these benchmarks; * and ? are wild')
    .option('--env <name=value>', 'a variable for both sides and their builds; may repeat', collect)
    .option('--precise', 'spend longer, to resolve smaller changes')
    .option('--profile', 'add a pass that finds where the time goes, with flame graphs and counters')
    .option('--perf-events <a,b>', "perf's events to count in place of the usual ones; implies --profile", collect)
    .option('--config <file>', "the configuration; default: the work tree's .github/perfbot.yml")
    .option('--out <dir>', 'write the report, the samples, the log and their zip there')
    .addOption(
      new Option(
        '--fail-on <verdict>',
        'exit with status 1 on this verdict, or where a comparison was not made',
      ).choices(['worse']),
    )
    .option('--json', 'print the report as JSON')
    .action(async (harnessArguments, options) =>
      (await import('../run/run-locally.js')).runLocally(options, harnessArguments, env),
    );

  program
    .command('mcp')
    .description('serve `perfbot run` to a coding agent, by the Model Context Protocol on standard input and output')
    .option('--repo <dir>', 'the repository, where a call names none', '.')
    .addOption(sandbox)
    .action(async (flags) => (await import('../mcp/serve-mcp.js')).serveMcp(flags, program.version() ?? ''));

  program
    .command('init')
    .description('write a first .github/perfbot.yml from the benchmarks that a repository holds')
    .option('--repo <dir>', 'the repository', '.')
    .option(
      '--action [owner/repository@ref]',
      "write the GitHub Action's workflows instead; default: this release's Action",
    )
    .option('--force', 'replace a file that is already there')
    .option('--json', 'print one JSON document')
    .action(async (flags) =>
      flags.action === undefined
        ? (await import('../init/write-config.js')).init(flags)
        : (await import('../init/write-workflows.js')).writeWorkflows(flags),
    );

  program
    .command('doctor')
    .description("check a repository's configuration, or this server or worker, and say what to mend")
    .option('--repo <dir>', 'the repository (default: the one that holds the working directory)')
    .option('--config <file>', 'a configuration to check in place of .github/perfbot.yml')
    .option('--json', 'print one JSON document')
    .action(async (flags) => (await import('../doctor/checks.js')).doctor(flags, env));
}
