import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Workbench } from '@perfbot/harness';
import type { Side } from '@perfbot/results';
import { nameFor, removeTree } from '../folders.js';
import type { JobContext } from '../job-context.js';
import type { PipelineSettings } from '../settings.js';
import { checkOut, layOver } from './checkout.js';
import { gitFor } from './git.js';

/** Leaves a built copy of the side in `dir/work`, from the cache where it can. */
export async function buildSide(context: JobContext, side: Side, dir: string): Promise<void> {
  const { job, settings, cache, harness, task } = context;
  const log = context.log.of(side);
  const work = join(dir, 'work');
  const overlay = Object.entries(job.overlay ?? {}).sort();
  const key = nameFor([job.source.id, side.commit, context.imageId, context.tools.hash, harness.recipe(task), overlay]);

  await mkdir(dir);
  if (await cache.restore(key, work)) return log(`Using the cached build of ${side.commit}`);

  await context.step('fetch', [side], async () => {
    log(`Fetching ${side.commit}`);
    await mkdir(work);
    const signal = AbortSignal.any([job.signal, AbortSignal.timeout(Math.ceil(settings.limits.buildSeconds * 1000))]);
    const git = await gitFor(job.source, settings.hostEnv, signal);
    await checkOut({ git, submoduleHosts: settings.submoduleHosts, log }, job.source.url, side.commit, work);
    await layOver(work, job.overlay ?? {});
  });

  await context.step('build', [side], async () => {
    log(`Building ${side.commit}`);
    await runBuild(context, dir, { subject: 'The build', log }, (workbench) => harness.build(workbench, task));
  });
  await keepBuild(context, key, dir, log);
}

type Log = (line: string) => void;

/** Runs a build in `dir/work`, with the build network and the operator's mirrors. */
export async function runBuild(
  { sandbox, settings, openPlace }: JobContext,
  dir: string,
  { subject, log }: { subject: string; log: Log },
  build: (workbench: Workbench) => Promise<void>,
): Promise<void> {
  await sandbox.grant(join(dir, 'work'));
  const place = await openPlace(dir, 'home', settings.buildNetwork);
  try {
    const env: Record<string, string> = {};
    const workbench = place.workbench({ subject, seconds: settings.limits.buildSeconds, env, log });
    Object.assign(env, await mirrorVariables(settings, workbench));
    await build(workbench);
  } finally {
    await place.box.close();
    await removeTree(join(dir, 'home'));
  }
}

/** A full disk or an unreadable file costs the next job a build, and this job nothing. */
export async function keepBuild({ cache }: JobContext, key: string, dir: string, log: Log): Promise<void> {
  const note = await cache.store(key, join(dir, 'work')).then(
    (isKept) => (isKept ? null : 'it is larger than the cache'),
    (error) => error.message,
  );
  if (note) log(`The build is not cached: ${note}`);
}

/** A whole file, since a bare source would fail on plain HTTP, and on a repository that maps packages to sources. */
function nugetConfig(source: string): string {
  const address = source.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const mirror = `<add key="mirror" value="${address}" allowInsecureConnections="true" />`;
  return `<configuration><packageSources><clear />${mirror}</packageSources></configuration>\n`;
}

async function mirrorVariables(settings: PipelineSettings, workbench: Workbench): Promise<Record<string, string>> {
  const env: Record<string, string> = {};
  if (settings.npmRegistry) env.npm_config_registry = settings.npmRegistry;
  if (settings.nugetSource)
    env.RestoreConfigFile = await workbench.write('mirror.config', nugetConfig(settings.nugetSource));
  if (settings.caBundle) {
    const bundle = await workbench.write('ca-bundle.pem', await readFile(settings.caBundle, 'utf8'));
    for (const name of ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'GIT_SSL_CAINFO']) env[name] = bundle;
  }
  return env;
}
