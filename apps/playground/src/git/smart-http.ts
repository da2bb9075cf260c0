import { basename, dirname } from 'node:path';
import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Model } from '../model/model.js';
import type { RepositoryRecord } from '../model/records.js';
import { roleOf } from '../model/roles.js';
import { grants } from '../model/tokens.js';
import { found, Refusal } from '../refusal.js';

type GitRequest = FastifyRequest<{ Params: { owner: string; repo: string }; Querystring: { service?: string } }>;

/** Fetching over git's smart HTTP protocol, answered by `git http-backend`. */
export function serveGit(server: FastifyInstance, model: Model): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', (_request, _body, done) => done(null));
  server.setErrorHandler((error: Error, _request, reply) => {
    const status = error instanceof Refusal ? error.status : 500;
    if (status === 401) reply.header('www-authenticate', 'Basic realm="Playground"');
    return reply.code(status).type('text/plain').send(`${error.message}\n`);
  });

  server.get('/:owner/:repo/info/refs', (request: GitRequest, reply) => {
    const repository = authorize(model, request);
    if (request.query.service !== 'git-upload-pack') throw new Refusal(403, 'The playground serves fetches only.');
    return runBackend(repository, 'info/refs', request, reply);
  });
  server.post('/:owner/:repo/git-upload-pack', (request: GitRequest, reply) =>
    runBackend(authorize(model, request), 'git-upload-pack', request, reply),
  );
}

function authorize(model: Model, request: GitRequest): RepositoryRecord {
  const repository = model.repository(request.params.owner, request.params.repo.replace(/\.git$/, ''));
  const { authorization } = request.headers;
  if (authorization === undefined) {
    // Asking for credentials either way keeps a private repository's existence secret.
    if (!repository || repository.private) throw new Refusal(401, 'Repository not found.');
    return repository;
  }

  const credentials = Buffer.from(/^basic (.+)$/i.exec(authorization)?.[1] ?? '', 'base64').toString();
  const password = /^x-access-token:(.+)$/.exec(credentials)?.[1] ?? '';
  const person = model.tokens.ownerOf(password);
  if (person)
    return found(repository && roleOf(person, repository) !== 'none' ? repository : null, 'Repository not found.');
  const token = model.tokens.find(password);
  if (!token) throw new Refusal(401, 'Invalid username or token.');
  if (repository && !repository.private) return repository;
  const covered = found(
    repository && model.tokens.covers(token, repository) ? repository : null,
    'Repository not found.',
  );
  if (!grants(token.permissions, 'contents', 'read')) throw new Refusal(403, 'Access to repository not granted.');
  return covered;
}

async function runBackend(
  { git }: RepositoryRecord,
  path: string,
  request: GitRequest,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const header = (name: string): string => String(request.headers[name] ?? '');
  const backend = git.git.start(['http-backend'], {
    GIT_PROJECT_ROOT: dirname(git.dir),
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: header('git-protocol'),
    PATH_INFO: `/${basename(git.dir)}/${path}`,
    QUERY_STRING: 'service=git-upload-pack',
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: header('content-type'),
    HTTP_CONTENT_ENCODING: header('content-encoding'),
  });
  backend.once('error', (error) => backend.stdout.destroy(error));
  backend.stderr.resume();
  request.raw.pipe(backend.stdin);
  reply.raw.once('close', () => {
    backend.stdin.destroy();
    backend.stdout.destroy();
  });

  const { headers, body } = await splitCgiOutput(backend.stdout);
  for (const [, name = '', value = ''] of headers.matchAll(/^([\w-]+): (.*)$/gm)) {
    if (name === 'Status') reply.code(Number.parseInt(value, 10));
    else reply.header(name, value);
  }
  return reply.send(body);
}

async function splitCgiOutput(output: Readable): Promise<{ headers: string; body: Readable }> {
  let start = Buffer.alloc(0);
  for await (const chunk of output.iterator({ destroyOnReturn: false })) {
    start = Buffer.concat([start, chunk]);
    if (start.includes('\r\n\r\n')) break;
  }
  const end = start.indexOf('\r\n\r\n');
  if (end < 0) throw new Error('git http-backend gave no answer');
  async function* rest(): AsyncGenerator<Buffer> {
    yield start.subarray(end + 4);
    yield* output;
  }
  return { headers: start.subarray(0, end).toString(), body: Readable.from(rest(), { objectMode: false }) };
}
