// A first launch shows how fast the server is and how long it takes to warm up. All later ones follow one schedule.
import { setTimeout as sleep } from 'node:timers/promises';
import { mean, median, sum } from '@perfbot/stats';
import { perOperation, type Slice } from '../slices/slice.js';
import { isSteady, splitOffRecent, timeToSteady } from '../slices/warm-up.js';
import type { Endpoint } from './endpoint.js';
import { costsOf, type LoadSlice } from './load-slice.js';
import type { Load } from './protocol.js';
import type { Server } from './server.js';
import { SliceLog } from './slice-log.js';

/** Short enough that both sides meet the same machine. */
const SLICE_NS = { usual: 5e6, warmUp: 20e6, atRate: 25e6 };
/** A slice starts and ends with idle connections, so each is used this often in it. A slow server makes do with two. */
const WAVES = { least: 2, usual: 5, withinNs: 200e6 };
const FIRST_WARM_UP_NS = { least: 400e6, most: 10e9 };
const LATER_WARM_UP = { leastNs: 100e6, margin: 1.5 };
/** The most that one launch may take of the time limit. A short limit shortens the pairs before it reduces their number. */
const SHARE_OF_BUDGET = { firstWarmUp: 1 / 8, warmUp: 1 / 30, measure: 1 / 50 };
const MEASURE_NS = { least: 250e6, most: 2e9 };
/** A request that takes this much longer than most do has met a stall. */
const STALL = { factor: 2, marginNs: 1e6 };
const STILL_WARMING = 1.1;
const RESTS_MS = [40, 80, 160, 320];
const NEVER_NS = 1e15;
/** Equal counts keep a server that changes as it runs in the same state on both sides, up to this ratio of speeds. */
const ALIKE = 4;

export interface Pace {
  /** The slices' time for each request, which is less than a request's own where they overlap. */
  requestNs: number;
  latencyNs: number;
  warmUpRequests: number;
  /** The CPU time of its start. */
  startNs: number;
  /** How many times longer the load took than it cost, beside busy neighbours or for the generator's part. */
  stretch: number;
  wasStillWarming: boolean;
  isRestless: boolean;
}

export interface Schedule {
  warmUpRounds: number;
  rounds: number;
  /** For each side. */
  loads: { warmUp: Load; measure: Load }[];
}

function costed(slices: LoadSlice[]): Slice[] {
  const costs = costsOf(slices, { withLaterWork: false });
  return slices.map(({ latencies, wallNs }, index) => ({
    operations: latencies.length,
    wallNs,
    costNs: costs[index] ?? wallNs,
  }));
}
const costOf = (slices: Slice[]): number => sum(slices.map(({ costNs }) => costNs));
const requestsIn = (slices: Slice[]): number => sum(slices.map(({ operations }) => operations));

/** A low rate would take long to warm a server, so that is done one request after another. */
function closedLoad({ connections, rate }: Endpoint, sliceNs: number, requestNs: number, waves = 1): Load {
  const count = Math.max(Math.round(sliceNs / requestNs), rate ? 1 : waves * connections);
  return { count, connections: rate ? 1 : connections, interval: 0, patience: NEVER_NS };
}

/** Plainly, from the middle third to the last. */
function isSpeedingUp(slices: Slice[]): boolean {
  const third = Math.floor(slices.length / 3);
  const speedOf = (some: Slice[]): number => median(some.map(perOperation));
  return third >= 4 && speedOf(slices.slice(-third)) * STILL_WARMING < speedOf(slices.slice(third, -third));
}

/** Whether a thread still wants its core most of the time, long after the last request. */
async function neverRests(server: Server): Promise<boolean> {
  const wanted = async () =>
    new Map((await server.usage()).reading.threads.map(([id, ran, waited]) => [id, ran + waited]));
  for (const ms of RESTS_MS) {
    const before = await wanted();
    const startedAt = performance.now();
    await sleep(ms);
    const halfNs = ((performance.now() - startedAt) * 1e6) / 2;
    if ([...(await wanted())].every(([id, ns]) => ns - (before.get(id) ?? 0) < halfNs)) return false;
  }
  return true;
}

/** Loads a server that has just started until it has stopped getting faster. */
export async function findPace(server: Server, budgetSeconds: number): Promise<Pace> {
  const startNs = (await server.usage()).reading.serverNs;
  const mostNs = Math.min(FIRST_WARM_UP_NS.most, budgetSeconds * 1e9 * SHARE_OF_BUDGET.firstWarmUp);
  // A runtime that is slow to start is slow to compile.
  const leastNs = Math.max(FIRST_WARM_UP_NS.least, startNs);
  const startedAt = performance.now();
  const elapsedNs = (): number => (performance.now() - startedAt) * 1e6;
  const log = new SliceLog(server);
  let slices: Slice[] = [];
  do {
    const last = slices.slice(-2);
    await log.add(closedLoad(server.endpoint, last.length && SLICE_NS.warmUp, costOf(last) / requestsIn(last) || 1));
    slices = costed(log.slices);
  } while (elapsedNs() < mostNs && !(costOf(slices) >= leastNs && isSteady(slices)));
  await log.end();
  slices = costed(log.slices);
  const [, recent] = splitOffRecent(slices);
  const steadyNs = timeToSteady(slices);
  const latencies = log.slices.slice(-recent.length).flatMap((one) => one.latencies);
  const ownShare = costOf(recent) / sum(recent.map(({ wallNs }) => wallNs));
  return {
    requestNs: costOf(recent) / requestsIn(recent),
    latencyNs: Math.min(median(latencies), mean(latencies) * ownShare),
    warmUpRequests: requestsIn(slices.filter((_, index) => costOf(slices.slice(0, index)) < steadyNs)),
    startNs,
    stretch: Math.max(1, elapsedNs() / costOf(slices)),
    wasStillWarming: elapsedNs() >= mostNs && isSpeedingUp(slices),
    isRestless: await neverRests(server),
  };
}

function measuredLoad(endpoint: Endpoint, requestNs: number, latencyNs: number): Load {
  const { rate, connections } = endpoint;
  const patience = Math.round(STALL.factor * latencyNs + STALL.marginNs);
  const waves = Math.max(WAVES.least, Math.min(WAVES.usual, Math.floor(WAVES.withinNs / latencyNs)));
  if (!rate) return { ...closedLoad(endpoint, SLICE_NS.usual, requestNs, connections > 1 ? waves : 1), patience };
  const interval = Math.round(1e9 / rate);
  return { count: Math.ceil(Math.max(SLICE_NS.atRate, waves * latencyNs) / interval), connections, interval, patience };
}

export function scheduleOf(endpoint: Endpoint, paces: Pace[], budgetSeconds: number): Schedule {
  const most = (figure: (pace: Pace) => number): number => Math.max(...paces.map(figure));
  const [fastestNs, slowestNs] = [-most((pace) => -pace.requestNs), most((pace) => pace.requestNs)];
  const areAlike = slowestNs < ALIKE * fastestNs;
  const plans = paces.map((pace) => {
    const requestNs = areAlike ? Math.sqrt(fastestNs * slowestNs) : pace.requestNs;
    const latencyNs = areAlike ? most((one) => one.latencyNs) : pace.latencyNs;
    const warmUp = closedLoad(endpoint, SLICE_NS.warmUp, requestNs);
    const measure = measuredLoad(endpoint, requestNs, latencyNs);
    // A launch that is dear to make gets at least as long again.
    const within = (share: number, ns: number): number =>
      Math.min(ns, Math.max(pace.startNs, (budgetSeconds * 1e9 * share) / pace.stretch));
    const neededNs = Math.max(LATER_WARM_UP.leastNs, LATER_WARM_UP.margin * pace.warmUpRequests * requestNs);
    const warmUpNs = within(SHARE_OF_BUDGET.warmUp, neededNs);
    const wantedNs = Math.min(MEASURE_NS.most, Math.max(MEASURE_NS.least, pace.startNs + warmUpNs));
    return {
      loads: { warmUp, measure },
      warmUpRounds: Math.ceil(warmUpNs / (warmUp.count * requestNs)),
      measureNs: within(SHARE_OF_BUDGET.measure, wantedNs),
      sliceNs: measure.count * (measure.interval || requestNs),
    };
  });
  const longest = (name: 'warmUpRounds' | 'measureNs' | 'sliceNs'): number =>
    Math.max(...plans.map((plan) => plan[name]));
  return {
    warmUpRounds: longest('warmUpRounds'),
    rounds: Math.ceil(longest('measureNs') / longest('sliceNs')),
    loads: plans.map(({ loads }) => loads),
  };
}

/** At a concurrency, a last wave that left connections idle would pass for a longer time of each request. */
export function resized(load: Load, size: number): Load {
  const step = load.interval ? 1 : load.connections;
  return { ...load, count: step * Math.round((load.count * size) / step) };
}
