// Every route that has a link passes here, so that a new one is private without having to say so.

import { API_ROOT } from '@perfbot/contracts/api';
import type { Forge, Repository } from '@perfbot/forge';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Run } from '../../store/index.js';
import { HttpError, Unreachable } from '../http-error.js';
import { jobAt, runAt, type Site } from '../site.js';
import { readersOf } from './readers.js';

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
  const { access, store } = site;
  const { kind, signIn } = forgeOf(site, run.repository);
  const sourceIds = new Set(run.plan.suites.flatMap(({ privateSourceId }) => privateSourceId ?? []));
  if (!signIn && sourceIds.size === 0) return;
  const isPublic = await access.isPublic(run.repository);
  if (!isPublic) {
    if (signIn) await requireReader(site, request, run.repository, isPublic);
    else if (isPublic === null) throw new Unreachable(kind.name);
    return;
  }
  // The repository has been made public since, and the run's links with it. Its source has not.
  const stored = sourceIds.size > 0 ? store.repositories.all() : [];
  for (const id of sourceIds) {
    const source = stored.find((repository) => repository.id === id);
    if (!source) throw hidden(kind.name);
    const isOpen = await access.isPublic(source);
    if (!isOpen) await requireReader(site, request, source, isOpen);
  }
}

/** The forge's proxy for images can't sign in, so a repository that asks for images opens its charts to their links. */
async function guardChart(site: Site, request: FastifyRequest, link: string): Promise<void> {
  const { access, configs, store } = site;
  const id = store.findings.repositoryOfChart(link);
  const repository = id === null ? null : store.repositories.get(id);
  if (!repository || !forgeOf(site, repository).signIn) return;
  const isPublic = await access.isPublic(repository);
  if (isPublic || (await configs.recent(repository).catch(() => null))?.config.history?.issues?.images) return;
  await requireReader(site, request, repository, isPublic);
}

async function requireReader(
  site: Site,
  request: FastifyRequest,
  repository: Repository,
  isPublic: false | null,
): Promise<void> {
  // An open page asks the API more often than a reader's rate limit would bear.
  const afresh = !request.routeOptions.url?.startsWith(API_ROOT);
  const permission = await site.access.permission(readersOf(site, request), repository, { afresh });
  if (permission === 'granted') return;
  const { kind, signIn } = forgeOf(site, repository);
  if (permission === 'denied') throw hidden(kind.name);
  if (permission === 'unknown' || (isPublic === null && !repository.isPrivate)) throw new Unreachable(kind.name);
  const remedy = `a valid ${kind.name} token that can read the code, as "Authorization: Bearer TOKEN"`;
  throw new HttpError(401, `This is private. ${signIn ? 'Sign in, or send' : 'Send'} ${remedy}.`, kind.key);
}

/** Without its forge, nobody can tell who may read it. */
function forgeOf({ forges }: Site, repository: Repository): Forge {
  const forge = forges.find(repository);
  if (!forge) throw new Unreachable(forges.nameOf(repository));
  return forge;
}

function hidden(forgeName: string): HttpError {
  return new HttpError(404, `This link is for those who may read its repository on ${forgeName}, and you may not.`);
}
