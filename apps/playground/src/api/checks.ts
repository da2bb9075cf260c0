import { z } from 'zod';
import { checkRunOf } from '../actions/checks.js';
import { checkRunJson } from '../json/check.js';
import type { Model } from '../model/model.js';
import { type CheckRunRecord, latestCheckRuns, type RepositoryRecord } from '../model/records.js';
import { found, invalidField, Refusal } from '../refusal.js';
import { sendEvent } from '../webhooks/events.js';
import { readableRepository, requirePermission, visibleRepository } from './access.js';
import { type Call, decode, type Endpoints } from './endpoint.js';
import { pageOf } from './paging.js';

const mostSummaryBytes = 65_535;
const date = z.iso.datetime().transform((text) => new Date(text));
const summary = z
  .string()
  .refine((text) => Buffer.byteLength(text) <= mostSummaryBytes, `Only ${mostSummaryBytes} bytes are allowed`);
const action = z.object({ label: z.string().max(20), description: z.string().max(40), identifier: z.string().max(20) });

const changes = z
  .object({
    name: z.string().min(1),
    details_url: z.string(),
    external_id: z.string(),
    status: z.enum(['queued', 'in_progress', 'completed']),
    conclusion: z.enum(['action_required', 'cancelled', 'failure', 'neutral', 'success', 'skipped', 'timed_out']),
    started_at: date,
    completed_at: date,
    output: z.object({ title: z.string(), summary }),
    actions: z.array(action).max(3),
  })
  .partial();
const creation = changes.extend({ name: z.string().min(1), head_sha: z.string() });

export const checkEndpoints: Endpoints = {
  'POST /repos/:owner/:repo/check-runs': async (call) => {
    const { model } = call;
    const repository = writableRepository(call);
    const wanted = decode(creation, call.body);
    const commit = wanted.head_sha;
    if ((await repository.git.resolve(commit)) !== commit) throw new Refusal(422, `No commit found for SHA: ${commit}`);
    const run: CheckRunRecord = {
      id: model.nextId(),
      repository,
      suiteId: latestCheckRuns(repository, commit)[0]?.suiteId ?? model.nextId(),
      name: wanted.name,
      commit,
      externalId: '',
      status: 'queued',
      history: [],
      conclusion: null,
      title: null,
      summary: null,
      detailsUrl: null,
      actions: [],
      startedAt: new Date(),
      completedAt: null,
      revision: 0,
    };
    apply(run, wanted);
    repository.checkRuns.push(run);
    sendCheckRunEvent(model, run, 'created');
    if (run.status === 'completed') sendCheckRunEvent(model, run, 'completed');
    return { status: 201, body: checkRunJson(model, run) };
  },

  'PATCH /repos/:owner/:repo/check-runs/:id': (call) => {
    const run = checkRunOf(writableRepository(call), call.param('id'));
    const wanted = decode(changes, call.body);
    apply(run, wanted);
    if (wanted.conclusion) sendCheckRunEvent(call.model, run, 'completed');
    return { body: checkRunJson(call.model, run) };
  },

  'GET /repos/:owner/:repo/check-runs/:id': (call) => ({
    body: checkRunJson(call.model, checkRunOf(readableRepository(call, 'checks'), call.param('id'))),
  }),

  'GET /repos/:owner/:repo/commits/:ref/check-runs': async (call) => {
    const { model, query } = call;
    const repository = readableRepository(call, 'checks');
    const commit = found(await repository.git.resolve(call.param('ref')));
    const runs = (query.filter === 'all' ? repository.checkRuns : latestCheckRuns(repository, commit))
      .filter((run) => run.commit === commit && run.name === (query.check_name ?? run.name))
      .filter(() => Number(query.app_id ?? model.app.id) === model.app.id);
    const { items, headers } = pageOf(call, runs.toReversed());
    return { headers, body: { total_count: runs.length, check_runs: items.map((run) => checkRunJson(model, run)) } };
  },
};

function writableRepository(call: Call): RepositoryRecord {
  const repository = visibleRepository(call);
  requirePermission(call, repository, 'write', 'checks');
  return repository;
}

function apply(run: CheckRunRecord, wanted: z.infer<typeof changes>): void {
  if (!wanted.conclusion && (wanted.status === 'completed' || wanted.completed_at)) {
    throw invalidField('CheckRun', 'conclusion', 'conclusion is required to complete a check run');
  }
  run.name = wanted.name ?? run.name;
  run.externalId = wanted.external_id ?? run.externalId;
  run.detailsUrl = wanted.details_url ?? run.detailsUrl;
  run.status = wanted.conclusion ? 'completed' : (wanted.status ?? run.status);
  run.conclusion = wanted.conclusion ?? run.conclusion;
  run.startedAt = wanted.started_at ?? run.startedAt;
  if (wanted.conclusion) run.completedAt = wanted.completed_at ?? new Date();
  run.actions = wanted.actions ?? run.actions;
  Object.assign(run, wanted.output);
  if (run.history.at(-1) !== run.status) run.history.push(run.status);
  run.revision += 1;
}

function sendCheckRunEvent(model: Model, run: CheckRunRecord, action: string): void {
  sendEvent(model, run.repository, model.app.bot, 'check_run', { action, check_run: checkRunJson(model, run) });
}
