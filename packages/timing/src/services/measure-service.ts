// Both sides' servers start afresh for each pair, and take slices of load in turns.

import { failureOf, type Result, type Side, StepError, withThreshold } from '@perfbot/contracts';
import { dueLook } from '@perfbot/stats';
import type { ComparedSide } from '../built-side.js';
import type { Method } from '../method.js';
import { isSettled } from '../slices/judge.js';
import { SideError } from '../slices/side-launch.js';
import { emptyTrialResult, failedResult, type TrialResult } from '../trial-result.js';
import type { Endpoint } from './endpoint.js';
import type { Schedule } from './pace.js';
import { metricsIn, roundsOf, rowOf, type Sides, withLoadWarnings } from './rows.js';
import { Server } from './server.js';
import { type ServicePair, ServicePairs } from './service-pairs.js';

const LAUNCHES_ALONE = 5;
/** The time may be plain after fewer, but the rows that are judged with it would not be. */
const PAIRS_FOR_ALL_ROWS = 7;

const STILL_WARMING = 'It was still getting faster when its warm-up ended, so its times may be too long.';
const restlessOn = ({ label }: Side): string =>
  `On ${label} a thread never rests, so its CPU time also holds the other side's turns. Set exclusive: true, or stop that thread.`;
const redirected = (status: number): string =>
  `It was answered with a redirect, which is timed and not followed. Use the path that it leads to, or give the request status: ${status}.`;
const SHARED_CORES = 'The load generator had no core of its own, so it slowed the servers. Give the machine another.';
const CLASH =
  "The sides' servers could not both be up as plain processes, so they ran one after the other, which is noisier. Use containers, or have them share no port or file and listen on $PORT.";

export async function measureService(endpoint: Endpoint, sides: ComparedSide[], method: Method): Promise<TrialResult> {
  const cores = await method.cores.forService();
  const servers = sides.map((side) => new Server(endpoint, side, cores));
  try {
    const found = await measureOrFail(endpoint, servers, method);
    const sharesCores = cores.generator.some((core) => cores.server.includes(core));
    return { ...found, warnings: [...found.warnings, ...(sharesCores ? [SHARED_CORES] : [])] };
  } finally {
    await Promise.all(servers.map(({ sandbox }) => sandbox.close()));
  }
}

/** Where one side fails, the other is tried alone, so that the report blames the right ones and has its number. */
async function measureOrFail(
  endpoint: Endpoint,
  servers: Server[],
  method: Method,
  fixed?: number,
): Promise<TrialResult> {
  try {
    return await measure(endpoint, servers, method, fixed ?? endpoint.benchmark.rounds);
  } catch (error) {
    method.deadline.signal.throwIfAborted();
    if (!(error instanceof SideError)) throw error;
    if (!(error.cause instanceof StepError)) throw error.cause;
    const others = servers.filter(({ side }) => side.role !== error.role);
    const broken = servers.filter((server) => !others.includes(server)).map(({ side }) => side.side);
    const own = failureOf('measure', broken, error.cause);
    const alone = others.length > 0 ? await measureOrFail(endpoint, others, method, 1) : null;
    const [row] = alone?.results ?? [];
    if (!row) return failedResult(endpoint.name, own);
    // Where both fail, the head's reason is the one that its author can act on.
    const reason = row.failure && error.role === 'base' ? row.failure : own;
    const failure = { ...reason, sides: row.failure ? servers.map(({ side }) => side.side) : broken };
    return { ...emptyTrialResult(), results: [{ ...row, verdict: 'failed', warnings: [], failure }] };
  }
}

async function measure(endpoint: Endpoint, servers: Server[], method: Method, fixed?: number): Promise<TrialResult> {
  const launches = new ServicePairs(endpoint, servers, method.budgetSeconds);
  const schedule = await launches.plan();
  const wanted = fixed ?? (servers.length === 1 ? LAUNCHES_ALONE : undefined);
  const { rows, pairs } = await takePairs(endpoint, launches, schedule, method, wanted);

  const sides: Sides = Object.fromEntries(servers.map(({ side }) => [side.role, side.side]));
  const difference = launches.answers.difference(sides);
  const { redirect } = launches.answers;
  const warnings = [
    difference ?? [],
    redirect && !endpoint.request.status ? redirected(redirect) : [],
    launches.paces.some((pace) => pace.wasStillWarming) ? STILL_WARMING : [],
    servers
      .filter((_, index) => launches.paces[index]?.isRestless && !endpoint.service.exclusive)
      .map(({ side }) => restlessOn(side.side)),
  ].flat();
  return {
    ...emptyTrialResult(),
    results: rows
      .map((row) => withLoadWarnings(row, endpoint, pairs, sides))
      .map((row) => ({ ...row, outputsDiffer: difference !== null, warnings: [...warnings, ...row.warnings] })),
    rounds: roundsOf(endpoint, pairs, sides),
    warnings: launches.clash ? [CLASH] : [],
  };
}

/** Until the time is decided, or all the metrics that the entry names. The others are judged once, at the end. */
async function takePairs(
  endpoint: Endpoint,
  launches: ServicePairs,
  schedule: Schedule,
  { rule, errorRate, budgetSeconds, deadline }: Method,
  wanted: number | undefined,
): Promise<{ rows: Result[]; pairs: ServicePair[] }> {
  const startedAt = performance.now();
  const pairs: ServicePair[] = [];
  const decided = new Map<string, Result>();
  for (;;) {
    pairs.push(await launches.next(schedule));
    const seconds = (performance.now() - startedAt) / 1000;
    // A pair that the job's limit would cut off would lose what is known by now.
    const hasNoRoom = deadline.secondsWithin(Infinity) < (2 * seconds) / pairs.length;
    const metrics = metricsIn(endpoint, pairs);
    const leading = endpoint.benchmark.metrics ? metrics : metrics.slice(0, 1);
    const others = metrics.length - leading.length;
    const share = errorRate / (others > 0 ? 2 : 1) / Math.max(1, leading.length);
    const isLast = hasNoRoom || pairs.length === wanted;
    const look = wanted
      ? isLast && { errorRate: share, isLast }
      : dueLook(pairs.length, share, seconds >= budgetSeconds, isLast);
    if (!look || (!look.isLast && others > 0 && pairs.length < PAIRS_FOR_ALL_ROWS)) continue;

    for (const metric of leading.filter((one) => !decided.has(one))) {
      const row = rowOf(endpoint, metric, pairs, rule, look.errorRate);
      if (isSettled(row, withThreshold(rule, row.threshold)) || look.isLast) decided.set(metric, row);
    }
    if (decided.size < leading.length) continue;
    const rows = metrics.map((one) => decided.get(one) ?? rowOf(endpoint, one, pairs, rule, errorRate / 2 / others));
    return { rows, pairs };
  }
}
