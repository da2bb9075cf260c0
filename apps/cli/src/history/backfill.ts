import { InputError } from '@perfbot/contracts';
import { FORGES } from '@perfbot/forge';
import { fetchByProxy } from '@perfbot/http';
import { BACKFILL_PATH, type BackfillRequest, operatorToken } from '@perfbot/server';
import { z } from 'zod';
import { spellControls } from '../read/render-reading.js';
import { type Environment, readEnvironment } from '../settings/environment.js';
import { httpUrl } from '../settings/setting-kinds.js';

interface Flags {
  repo: string;
  branch?: string;
  suite?: string[];
  every?: string;
}

/** The server reads up to thousands of commits from the forge before it answers. */
const PATIENCE_MS = 300_000;

const settingsSchema = z.object({
  PERFBOT_SERVER_URL: httpUrl.optional(),
  PERFBOT_PUBLIC_URL: httpUrl.optional(),
});
const answerSchema = z.union([z.object({ commits: z.number(), jobs: z.number() }), z.object({ error: z.string() })]);

/** Asks the running server, which alone may queue jobs. */
export async function backfill(range: string, flags: Flags, env: Environment): Promise<void> {
  const wanted = requestOf(range, flags);
  const secrets = FORGES.flatMap(({ secretVariable }) => env[secretVariable] || []);
  const { secretVariable } = FORGES.find((kind) => kind.isConfigured(env)) ?? FORGES[0];
  if (secrets.length === 0) throw new InputError(`${secretVariable} is not set.`);
  const settings = readEnvironment(settingsSchema, env);
  const server = settings.PERFBOT_SERVER_URL ?? settings.PERFBOT_PUBLIC_URL;
  if (!server) throw new InputError('PERFBOT_SERVER_URL is not set. It is where this machine reaches the server.');

  const response = await fetchByProxy(server + BACKFILL_PATH, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${secrets.map(operatorToken).join()}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify(wanted),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch((error: Error) => {
    throw new InputError(`Can't reach the server at ${server}: ${error.message}`);
  });
  const { data: answer } = answerSchema.safeParse(await response.json().catch(() => null));
  if (!answer) throw new InputError(`${server} answered ${response.status}, and not as a perfbot server does.`);
  if ('error' in answer) throw new InputError(spellControls(answer.error));

  const { commits, jobs } = answer;
  const of = `${commits} ${commits === 1 ? 'commit' : 'commits'}`;
  if (jobs === 0)
    console.log(`Nothing to queue: the range's ${of} ${commits === 1 ? 'is' : 'are'} measured or waiting.`);
  else
    console.log(`Queued ${jobs} ${jobs === 1 ? 'job' : 'jobs'} for ${of}. They run when no other job wants a worker.`);
}

function requestOf(range: string, { repo, branch, suite = [], every = '1' }: Flags): BackfillRequest {
  const [, owner, name] = /^((?:\w+:)?[\w.-]+)\/([\w.-]+)$/.exec(repo) ?? [];
  if (!owner || !name) throw new InputError('--repo needs owner/name.');
  const [from, to, ...rest] = range.split(/\.{2,3}/);
  if (!from || !to || rest.length > 0) throw new InputError('Expected a range, oldest first, such as v1.0...main.');
  if (!/^[1-9]\d{0,5}$/.test(every)) throw new InputError('--every needs a whole number, 1 or more.');
  return { owner, name, from, to, branch: branch ?? null, suites: suite, every: Number(every) };
}
