// Keys of a GitHub workflow that people type here too, and the way to write each.
import type { Advice } from './values.js';

const VARIABLES = "Put variables under a benchmark's env, or under a suite's params";
const NO_PERMISSIONS = 'What is measured gets no token. Remove it';
const CONCURRENCY = 'A newer push supersedes waiting jobs by itself. Remove it';
const CONDITION = 'Choose when a suite runs with its on, by branches and paths';
const DIRECTORY = 'Commands run at the root of the checkout. Begin one with cd FOLDER &&';

export const FILE_ADVICE: Advice = {
  on: 'Each suite has its own. Move it under suites.NAME',
  jobs: 'Write suites, each with its benchmarks',
  name: 'Only suites have names. Remove it',
  env: VARIABLES,
  defaults: `${DIRECTORY}, and name the default suites with default`,
  permissions: NO_PERMISSIONS,
  concurrency: CONCURRENCY,
  'runs-on': 'Write targets, as in targets: linux_x64',
  timeout: 'Each suite has its own. Move it under suites.NAME',
  'timeout-minutes': 'Each suite has its own. Move it under suites.NAME',
};

export const SUITE_ADVICE: Advice = {
  name: "A suite's name is its key. Write description",
  'runs-on': 'Write targets, as in targets: linux_x64',
  container: 'Write image, as in image: golang:1.23',
  steps: 'Put the commands that build under build, and those to measure under benchmarks',
  env: VARIABLES,
  if: CONDITION,
  needs: "Suites don't wait for each other. Put what it needs under build",
  strategy: "List machines under targets, and ways to run under a benchmark's variants",
  defaults: DIRECTORY,
  permissions: NO_PERMISSIONS,
  concurrency: CONCURRENCY,
  'continue-on-error': 'A regression fails the check only with fail-on: worse. Remove it',
};

export const BENCHMARK_ADVICE: Advice = {
  uses: "Actions don't run here, and the commit is checked out already. Choose tools with the suite's image",
  with: "Write env, or put it in the command's arguments",
  if: CONDITION,
  shell: "Commands run in sh. For another shell, write run: bash -c '...'",
  'working-directory': DIRECTORY,
  'continue-on-error': 'A command that fails leaves the others running. Remove it',
};

export const EVENT_ADVICE: Advice = {
  pull_request_target: "Write pull_request. A fork's pull request runs only on a command or a phrase",
  issue_comment: 'A comment can always start a suite. To give it words of its own, write phrase',
  merge_group: 'Merge queues start nothing. Write pull_request or push',
  release: 'Releases and tags start nothing. Write push, for the branch that you release from',
  workflow_call: "Workflows can't start a suite. Write push, pull_request or schedule",
  workflow_run: "Workflows can't start a suite. Write push, pull_request or schedule",
  cron: 'Write it under schedule, as in schedule: 0 3 * * *',
};

export const FILTER_ADVICE: Advice = {
  tags: 'Tags start nothing. Write branches',
  'tags-ignore': 'Tags start nothing. Remove it',
};
