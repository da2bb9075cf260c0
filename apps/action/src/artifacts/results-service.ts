// The service that holds a run's artifacts. GitHub's own client, @actions/artifact, can't upload to act, and brings
// over 200 packages for these five requests.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { InputError } from '@perfbot/contracts';
import type { Artifact } from '@perfbot/forge/github';
import { fetchByProxy } from '@perfbot/http';
import { withTimeout } from '@perfbot/sandbox';
import pRetry from 'p-retry';
import { z } from 'zod';

const SERVICE = '/twirp/github.actions.results.api.v1.ArtifactService';
const BLOCK_BYTES = 8 * 1024 ** 2;
const TIMEOUT_MS = 300_000;
const RETRIES = 4;

const owned = { workflowRunBackendId: z.string(), workflowJobRunBackendId: z.string() };
const listedSchema = z.object({
  ...owned,
  name: z.string(),
  databaseId: z.coerce.number(),
  size: z.coerce.number().default(0),
});

/** Protobuf's JSON may spell a field either way. */
function inCamelCase(_key: string, value: unknown): unknown {
  if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
  const camel = (name: string): string => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [camel(name), field]));
}

export class ResultsService {
  readonly #url: string;
  readonly #token: string;
  readonly #job: { workflow_run_backend_id: string; workflow_job_run_backend_id: string };

  constructor(
    { ACTIONS_RESULTS_URL: url, ACTIONS_RUNTIME_TOKEN: token = '' }: Record<string, string | undefined>,
    private readonly signal: AbortSignal,
  ) {
    const claims = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString();
    const [, run, job] = /Actions\.Results:([\w-]+):([\w-]+)/.exec(claims) ?? [];
    if (!url || !run || !job)
      throw new InputError('This runner has no service for artifacts. With act, add --artifact-server-path.');
    [this.#url, this.#token] = [url, token];
    this.#job = { workflow_run_backend_id: run, workflow_job_run_backend_id: job };
  }

  /** Gives the artifact's id. */
  async upload(name: string, zipPath: string): Promise<number> {
    const { signedUploadUrl } = await this.#call(
      'CreateArtifact',
      { name, version: 4 },
      z.object({ signedUploadUrl: z.string() }),
    );
    const hash = createHash('sha256');
    const blocks: string[] = [];
    let size = 0;
    for await (const body of createReadStream(zipPath, { highWaterMark: BLOCK_BYTES })) {
      // Azure wants the ids of a blob's blocks to be of one length.
      const id = btoa(String(blocks.length).padStart(6, '0'));
      await this.#send(`${signedUploadUrl}&comp=block&blockid=${encodeURIComponent(id)}`, { method: 'PUT', body });
      blocks.push(`<Latest>${id}</Latest>`);
      hash.update(body);
      size += body.length;
    }
    await this.#send(`${signedUploadUrl}&comp=blocklist`, {
      method: 'PUT',
      headers: { 'content-type': 'application/xml', 'x-ms-blob-content-type': 'application/zip' },
      body: `<?xml version="1.0" encoding="utf-8"?><BlockList>${blocks.join('')}</BlockList>`,
    });
    const whole = { name, size: String(size), hash: `sha256:${hash.digest('hex')}` };
    return (await this.#call('FinalizeArtifact', whole, z.object({ artifactId: z.coerce.number() }))).artifactId;
  }

  /** Those of all the run's jobs. */
  async list(): Promise<Artifact[]> {
    const { artifacts } = await this.#call(
      'ListArtifacts',
      {},
      z.object({ artifacts: z.array(listedSchema).default([]) }),
    );
    return artifacts.map(({ databaseId: id, name, size, workflowRunBackendId, workflowJobRunBackendId }) => ({
      id,
      name,
      bytes: size,
      download: async () => {
        const wanted = {
          name,
          workflow_run_backend_id: workflowRunBackendId,
          workflow_job_run_backend_id: workflowJobRunBackendId,
        };
        const { signedUrl } = await this.#call('GetSignedArtifactURL', wanted, z.object({ signedUrl: z.string() }));
        return this.#send(signedUrl, {});
      },
    }));
  }

  async #call<Value>(method: string, fields: object, schema: z.ZodType<Value>): Promise<Value> {
    const answer = await this.#send(new URL(`${SERVICE}/${method}`, this.#url).href, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ ...this.#job, ...fields }),
    });
    return schema.parse(JSON.parse(String(answer), inCamelCase));
  }

  /** An error leaves out the address, which holds a signature. */
  #send(url: string, init: RequestInit): Promise<Buffer> {
    const attempt = async (): Promise<Buffer> => {
      const signal = withTimeout(this.signal, TIMEOUT_MS);
      const response = await fetchByProxy(url, { ...init, signal });
      const body = Buffer.from(await response.arrayBuffer());
      if (response.ok) return body;
      const message = `The service for artifacts answered ${response.status}: ${String(body).slice(0, 300)}`;
      throw response.status >= 500 || response.status === 429 ? new Error(message) : new InputError(message);
    };
    return pRetry(attempt, {
      retries: RETRIES,
      signal: this.signal,
      shouldRetry: ({ error }) => !(error instanceof InputError),
    });
  }
}
