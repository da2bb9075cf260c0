// Workers fetch through these where a forge has no token that reads just one repository.
import type { Readable } from 'node:stream';
import { findSource, namesRepository } from '@perfbot/bot';
import { ForgeError, type GitRequest, hasName, type Repository, type RepositoryName } from '@perfbot/forge';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { configOfPlan } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { hostOf } from '../host.js';
import { suiteOf } from '../jobs/job-request.js';
import { jobOfRelayToken } from '../relay-token.js';
import type { Job } from '../store/index.js';
import { HttpError } from './http-error.js';

const PACK_REQUEST = 'application/x-git-upload-pack-request';
const LFS_TYPE = 'application/vnd.git-lfs+json';
const GIT_HEADERS = ['git-protocol', 'content-type', 'content-encoding'];

const oidSchema = z.object({ oid: z.string().regex(/^[\da-f]{64}$/) });
const batchSchema = z.object({ operation: z.literal('download'), objects: z.array(oidSchema) });
const refsSchema = z.object({ service: z.literal('git-upload-pack', 'nothing can be pushed here') });

type GitCall = FastifyRequest<{ Params: RepositoryName }>;

export function addGitRoutes(scope: FastifyInstance, context: Context): void {
  function jobOf({ headers }: FastifyRequest): Job {
    const credentials = Buffer.from(headers.authorization?.replace(/^Basic /i, '') ?? '', 'base64').toString();
    const job = jobOfRelayToken(context.store, credentials.slice(credentials.indexOf(':') + 1));
    if (!job) throw new HttpError(401, 'The token is not that of a running job.');
    return job;
  }
  scope.addHook('onRequest', async (request) => void jobOf(request));
  scope.addContentTypeParser(PACK_REQUEST, { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  scope.addContentTypeParser(LFS_TYPE, { parseAs: 'string' }, scope.getDefaultJsonParser('error', 'error'));

  async function relay(call: GitCall, reply: FastifyReply, request: GitRequest, type: string): Promise<FastifyReply> {
    const leaving = new AbortController();
    reply.raw.once('close', () => leaving.abort());
    const body = await fetchFor(context, jobOf(call), call.params, request, leaving.signal).catch((error: unknown) => {
      if (!(error instanceof ForgeError)) throw error;
      throw new HttpError(error.isTransient ? 502 : 404, error.message);
    });
    return reply.type(type).send(body);
  }

  const root = '/:owner/:name';
  scope.get(`${root}/info/refs`, (call: GitCall, reply) => {
    refsSchema.parse(call.query);
    return relay(
      call,
      reply,
      { kind: 'refs', headers: headersOf(call) },
      'application/x-git-upload-pack-advertisement',
    );
  });
  scope.post(`${root}/git-upload-pack`, (call: GitCall, reply) => {
    const request = {
      kind: 'pack',
      headers: headersOf(call),
      body: z.instanceof(Uint8Array).parse(call.body),
    } as const;
    return relay(call, reply, request, 'application/x-git-upload-pack-result');
  });
  // The forge's own answer to this would hold the bot's token. Each address here is relative to the request's.
  scope.post(`${root}/info/lfs/objects/batch`, async (call) => ({
    objects: batchSchema.parse(call.body).objects.map(({ oid }) => ({ oid, actions: { download: { href: oid } } })),
  }));
  scope.get(`${root}/info/lfs/objects/:oid`, (call: GitCall, reply) =>
    relay(call, reply, { kind: 'lfs-object', ...oidSchema.parse(call.params) }, 'application/octet-stream'),
  );
}

function headersOf({ headers }: FastifyRequest): Record<string, string> {
  return Object.fromEntries(GIT_HEADERS.flatMap((name) => (name in headers ? [[name, String(headers[name])]] : [])));
}

async function fetchFor(
  context: Context,
  job: Job,
  { owner, name }: RepositoryName,
  request: GitRequest,
  signal: AbortSignal,
): Promise<Readable> {
  const wanted = { owner, name: name.replace(/\.git$/, '') };
  const own = context.store.repositories.get(job.repositoryId);
  const { gitAccess } = context.forges.of(own);
  const repository = hasName(own, wanted) ? own : await sourceOf(context, job, wanted);
  if (!repository || !('relay' in gitAccess))
    throw new HttpError(404, "A job's token fetches only its own repository, and its suite's source.");
  return gitAccess.relay(repository, request, signal);
}

/** A private one only if the job was planned with it, and it is still allowed. */
async function sourceOf(context: Context, job: Job, wanted: RepositoryName): Promise<Repository | null> {
  const run = context.store.runs.get(job.runId);
  const { config } = await configOfPlan(run.plan);
  const written = config.suites.find(({ name }) => name === job.suite)?.source?.repository;
  if (!written || !namesRepository(written, run.repository, wanted)) return null;
  const source = (await findSource(hostOf(context), context.forges.reader(run.repository), written))?.repository;
  return source && (!source.isPrivate || source.id === suiteOf(run, job)?.privateSourceId) ? source : null;
}
