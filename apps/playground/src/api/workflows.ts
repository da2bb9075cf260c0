import { randomUUID } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { parse } from 'yaml';
import { z } from 'zod';
import { workflowJson, workflowRunJson } from '../json/workflow.js';
import type { Model } from '../model/model.js';
import type { RepositoryRecord } from '../model/records.js';
import { idTokenOf, issuerAt, publicKeySet, type WorkflowRunRecord } from '../model/workflow-runs.js';
import { found, Refusal } from '../refusal.js';
import { readableRepository, requirePermission } from './access.js';
import { type Answer, type Call, decode, type Endpoints } from './endpoint.js';
import { pageOf } from './paging.js';

const FOLDER = '.github/workflows/';

const dispatchSchema = z.object({ ref: z.string(), inputs: z.record(z.string(), z.string()).default({}) });
const inputsSchema = z.record(z.string(), z.object({ required: z.boolean().optional() }));
const workflowSchema = z.object({
  name: z.string().optional(),
  'run-name': z.string().optional(),
  on: z.object({ workflow_dispatch: z.object({ inputs: inputsSchema.default({}) }).nullable() }),
  jobs: z.record(z.string(), z.object({ permissions: z.record(z.string(), z.string()).optional() })),
});

export const workflowEndpoints: Endpoints = {
  'GET /repos/:owner/:repo/actions/workflows': async (call) => {
    const repository = readableRepository(call, 'actions');
    const paths = await workflowsOf(repository);
    const { items, headers } = pageOf(call, paths);
    const workflows = items.map((path) => workflowJson(call.model, repository, path));
    return { headers, body: { total_count: paths.length, workflows } };
  },

  'POST /repos/:owner/:repo/actions/workflows/:file/dispatches': dispatch,

  'GET /repos/:owner/:repo/actions/workflows/:file/runs': async (call) => {
    const repository = readableRepository(call, 'actions');
    const path = await workflowInPath(call, repository);
    const all = call.model.workflowRuns.filter((run) => run.repository === repository && run.path === path);
    const { items, headers } = pageOf(call, all.toReversed());
    const runs = items.map((run) => workflowRunJson(call.model, run));
    return { headers, body: { total_count: all.length, workflow_runs: runs } };
  },

  'GET /repos/:owner/:repo/actions/runs/:id': (call) => ({ body: workflowRunJson(call.model, runInPath(call)) }),

  'POST /repos/:owner/:repo/actions/runs/:id/cancel': (call) => {
    const run = runInPath(call);
    requirePermission(call, run.repository, 'write', 'actions');
    if (run.conclusion) throw new Refusal(409, 'Cannot cancel a workflow run that is completed.');
    run.conclusion = 'cancelled';
    run.cancelling.abort();
    return { status: 202, body: {} };
  },
};

async function dispatch(call: Call): Promise<Answer> {
  const { model } = call;
  const repository = readableRepository(call, 'actions');
  requirePermission(call, repository, 'write', 'actions');
  const path = await workflowInPath(call, repository);
  const { ref: branch, inputs } = decode(dispatchSchema, call.body);
  const commit = await repository.git.resolve(branch);
  if (!commit) throw new Refusal(422, `No ref found for: ${branch}`);
  const workflow = workflowSchema.safeParse(
    parse((await repository.git.textOrNull(['show', `${commit}:${path}`])) ?? ''),
  ).data;
  if (!workflow) throw new Refusal(422, "Workflow does not have 'workflow_dispatch' trigger");

  const declared = workflow.on.workflow_dispatch?.inputs ?? {};
  const unexpected = Object.keys(inputs).filter((name) => !(name in declared));
  if (unexpected.length > 0) throw new Refusal(422, `Unexpected inputs provided: ${JSON.stringify(unexpected)}`);
  const missing = Object.keys(declared).find((name) => declared[name]?.required && !inputs[name]);
  if (missing) throw new Refusal(422, `Required input '${missing}' not provided`);

  const title = workflow['run-name']?.replace(/\$\{\{\s*inputs\.([\w-]+)\s*\}\}/g, (_, name) => inputs[name] ?? '');
  const hasIdToken = Object.values(workflow.jobs).some(({ permissions }) => permissions?.['id-token'] === 'write');
  const run: WorkflowRunRecord = {
    ...{ id: model.nextId(), repository, path, branch, commit, inputs, title: title ?? workflow.name ?? path },
    ...{ conclusion: null, cancelling: new AbortController(), createdAt: new Date() },
    requestToken: hasIdToken ? randomUUID() : null,
  };
  model.workflowRuns.push(run);
  model.runner?.(run);
  return { status: 204 };
}

async function workflowsOf({ git, defaultBranch }: RepositoryRecord): Promise<string[]> {
  return (await git.entries(defaultBranch, FOLDER)).map(({ path }) => path).filter((path) => /\.ya?ml$/.test(path));
}

async function workflowInPath(call: Call, repository: RepositoryRecord): Promise<string> {
  return found((await workflowsOf(repository)).find((path) => path === FOLDER + call.param('file')));
}

function runInPath(call: Call): WorkflowRunRecord {
  const repository = readableRepository(call, 'actions');
  return found(
    call.model.workflowRuns.find((run) => run.repository === repository && String(run.id) === call.param('id')),
  );
}

/** Where an Enterprise Server has its OIDC provider. */
export function serveIdTokens(server: FastifyInstance, model: Model): void {
  server.get(`${issuerAt('')}/.well-known/jwks`, publicKeySet);
  server.get<{ Params: { id: string }; Querystring: { audience?: string } }>(
    `${issuerAt('')}/runs/:id`,
    async ({ params, query, headers }, reply) => {
      const run = model.workflowRuns.find(({ id }) => String(id) === params.id);
      if (!run?.requestToken || run.conclusion || headers.authorization !== `Bearer ${run.requestToken}`)
        return reply.code(401).send({ message: 'Bad credentials' });
      return { value: await idTokenOf(model.url, run, query.audience ?? `${model.url}/${run.repository.owner.login}`) };
    },
  );
}
