// Every route that has a link passes here, so that a new one is private without having to say so.
import { API_ROOT } from '@perfbot/contracts/api';
import type { Repository } from '@perfbot/github';
import type { Run } from '@perfbot/store';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { HttpError } from '../http-error.js';
import { jobAt, runAt, type Site } from '../site.js';
import { unanswered } from './read-access.js';

export function guardLinks(http: FastifyInstance, site: Site): void {
  http.addHook<{ Params: { link?: string } }>('preHandler', async (request) => {
    const { link } = request.params;
    if (link === undefined) return;
    const route = request.routeOptions.url ?? '';
    if (route.startsWith('/charts/')) return guardChart(site, request, link);
    const run = route.includes('/runs/') ? runAt(site, link) : site.store.runs.get(jobAt(site, link).runId);
    return guardRun(site, request, run);
  });
}

async function guardRun(site: Site, request: FastifyRequest, run: Run): Promise<void> {
  const { access, authorization, store } = site;
  const sourceIds = new Set(run.plan.suites.flatMap(({ privateSourceId }) => privateSourceId ?? []));
  if (!authorization && sourceIds.size === 0) return;
  const isPublic = await access.isPublic(run.repository);
  if (!isPublic) {
    if (authorization) await requireReader(site, request, run.repository, isPublic);
    else if (isPublic === null) throw unanswered();
    return;
  }
  // The repository has been made public since, and the run's links with it. Its source has not.
  const stored = sourceIds.size > 0 ? store.repositories.all() : [];
  for (const id of sourceIds) {
    const source = stored.find((repository) => repository.id === id);
    if (!source) throw hidden();
    const isOpen = await access.isPublic(source);
    if (!isOpen) await requireReader(site, request, source, isOpen);
  }
}

/** GitHub's proxy for images can't sign in, so a repository that asks for images opens its charts to their links. */
async function guardChart(site: Site, request: FastifyRequest, link: string): Promise<void> {
  const { access, authorization, configs, store } = site;
  const id = store.findings.repositoryOfChart(link);
  if (id === null || !authorization) return;
  const repository = store.repositories.get(id);
  const isPublic = await access.isPublic(repository);
  if (isPublic || (await configs.recent(repository).catch(() => null))?.config.history?.issues?.images) return;
  await requireReader(site, request, repository, isPublic);
}

async function requireReader(
  { access, readers, authorization }: Site,
  request: FastifyRequest,
  repository: Repository,
  isPublic: false | null,
): Promise<void> {
  // An open page asks the API more often than a reader's rate limit would bear.
  const afresh = !request.routeOptions.url?.startsWith(API_ROOT);
  const permission = await access.permission(readers.of(request), repository, { afresh });
  if (permission === 'granted') return;
  if (permission === 'denied') throw hidden();
  if (permission === 'unknown' || (isPublic === null && !repository.isPrivate)) throw unanswered();
  const remedy = 'a valid GitHub token that can read the code, as "Authorization: Bearer TOKEN"';
  throw new HttpError(401, `This is private. ${authorization ? 'Sign in, or send' : 'Send'} ${remedy}.`);
}

function hidden(): HttpError {
  return new HttpError(404, 'This link is for those who may read its repository on GitHub, and you may not.');
}
