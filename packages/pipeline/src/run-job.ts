// A job, from top to bottom. Each step takes what it needs and returns what it made. Only this file fills the outcome.

import { join } from 'node:path';
import {
  defaultToolchain,
  GitRepository,
  JobBuilds,
  JobInstalls,
  RELAY_FILES,
  RunnerBuilds,
  SideBuilder,
} from '@perfbot/build';
import { planOf } from '@perfbot/config';
import type { Outcome } from '@perfbot/contracts';
import { OUTPUT_SIGNS, SERVER_SAMPLER_FILES, TIMER_FILES } from '@perfbot/harnesses';
import { ProfilingSandboxes } from '@perfbot/profile';
import { Deadline, installTools, JobSandboxes, type SandboxBackend, SYSTEM } from '@perfbot/sandbox';
import { GENERATOR_FILES } from '@perfbot/timing';
import { noteBaselines } from './baselines.js';
import { disassemblyFiles } from './disassembly.js';
import type { Job } from './job.js';
import type { JobLog } from './job-log.js';
import type { Notes } from './notes.js';
import { addNotes, addTrial, reportOfTrial } from './outcome.js';
import type { PipelineSettings } from './settings.js';
import { buildSides } from './steps/build-sides.js';
import { checkRequest } from './steps/check-request.js';
import { checkSystem } from './steps/check-system.js';
import { fetchInputs } from './steps/fetch-inputs.js';
import { keepFiles } from './steps/keep-files.js';
import { listSides } from './steps/list-sides.js';
import { checkFilters, type MeasuredTrial, measureTrials, methodOf } from './steps/measure-trials.js';
import { pairSides } from './steps/pair-sides.js';
import { planSides, sideFolders } from './steps/plan-sides.js';
import { chooseImage, describeImage } from './steps/prepare-image.js';
import { profileTrials } from './steps/profile-trials.js';
import { checkCount, planTrials } from './trials/plan-trials.js';
import { namesOf } from './trials/trial.js';
import type { WorkerDisk } from './worker-disk.js';

const OWN_TOOLS = { ...TIMER_FILES, ...RELAY_FILES, ...GENERATOR_FILES, ...SERVER_SAMPLER_FILES };

interface Worker {
  settings: PipelineSettings;
  backend: SandboxBackend;
  disk: WorkerDisk;
}

/** What has been measured stays in the outcome when it rejects. A second start follows an `OutdatedBuilds`. */
export async function runJob(
  job: Job & { isSecondStart: boolean },
  { settings, backend, disk }: Worker,
  log: JobLog,
  outcome: Outcome,
): Promise<void> {
  const { request, signal } = job;
  const { limits } = settings;
  const { cache, images, jobDir: dir } = disk;
  const { report } = outcome;
  function note<Made extends Notes>(made: Made): Made {
    addNotes(outcome, made);
    return made;
  }

  // Prepare
  log.progress({ step: 'prepare', subject: '', done: 0, total: 0, secondsLeft: null });
  const plan = planOf(request);
  checkSystem(plan, backend.kind === 'docker' ? 'Linux' : SYSTEM);
  const deadline = new Deadline(Math.min(limits.jobSeconds, plan.suite?.timeout ?? Infinity), log.startedAt, signal);
  const choice = note(chooseImage(plan, job.image, settings));
  const image = await images.prepare(choice.name, log.line, signal);
  note(describeImage(image, choice));
  const tools = await installTools({ ...plan.harness.files(), ...OWN_TOOLS }, disk.toolsDir);
  const rules = { limits, deadline, signs: OUTPUT_SIGNS, ignoresAccounts: settings.ignoresAccounts };
  const sandboxes = new JobSandboxes(backend, tools, join(dir, 'data'), rules);
  const installs = new JobInstalls(cache, dir, !sandboxes.areContainers);
  try {
    const usual = await defaultToolchain(sandboxes, dir, image.id, plan.harness.toolchain);
    const runners = new RunnerBuilds(plan, dir, sandboxes, settings, cache, log);
    await runners.provide(usual);
    await checkRequest(plan, runners, usual, dir, log);

    // Fetch
    const repository = new GitRepository(job.source, dir, settings, cache, deadline, log);
    const { layers, applies } = note(await fetchInputs(plan, repository));
    const supply = { source: choice.source, usual, images, sandboxes };
    const { planned, sharedFiles } = note(await planSides(plan, layers, repository, supply));

    // Build
    const builder = new SideBuilder(plan, repository, sandboxes, settings, installs);
    const { built } = note(
      await buildSides(planned, (plans) => new JobBuilds(plans, builder, cache, log, job.isSecondStart)),
    );

    // List
    const { listed } = note(await listSides(built, plan, runners, log));
    const { comparisons } = note(pairSides(listed, plan, applies, log));
    const { trials } = note(await planTrials(comparisons, plan, applies));
    if (comparisons.length > 0) checkCount(trials, comparisons.flat(), plan, job.maxBenchmarks);
    outcome.planned = [...new Set(trials.flatMap(namesOf))];
    if (job.onlyLists) return void note({ failures: trials.flatMap(({ failure }) => failure ?? []) });
    note({ files: disassemblyFiles(trials) });

    // Measure
    const byPlace: MeasuredTrial[] = [];
    const method = methodOf(trials, report.rule, job, limits, deadline);
    function onTrial(trial: MeasuredTrial, place: number): void {
      byPlace[place] = trial;
      job.onRows?.(reportOfTrial(report, trial));
    }
    const { index: shard, count: shards } = job.shard ?? { index: 0, count: 1 };
    const own = trials.filter((_, place) => place % shards === shard);
    await measureTrials(own, { method, namedCores: settings.cores, sandboxes, sharedFiles, log, onTrial }).finally(
      () => {
        for (const trial of byPlace.flat()) addTrial(outcome, trial);
      },
    );
    const measured = byPlace.flat();
    note(checkFilters(measured, request.filters));
    for (const [index, comparison] of report.comparisons.entries())
      noteBaselines(comparison, comparisons[index]?.at(-1)?.list.benchmarks ?? []);
    await sandboxes.closeAll();
    note(await keepFiles(plan.suite?.keep ?? [], sideFolders(request, dir), listed));

    // Profile, last of all, so that nothing that it launches or writes can reach what was measured or kept.
    if (!request.profile) return;
    const profiling = new ProfilingSandboxes(sandboxes, settings.profileCapability, request.profile.events);
    const { profiles } = note(
      await profileTrials(measured, profiling, { ...method, filters: request.filters }, settings.cores, log),
    );
    for (const [index, comparison] of report.comparisons.entries()) comparison.profiles = profiles[index] ?? [];
  } finally {
    await sandboxes.closeAll();
    await installs.handBack();
  }
}
