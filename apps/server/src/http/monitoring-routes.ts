import { formatTarget } from '@perfbot/command';
import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Context } from '../context.js';
import { hoursInLastDay } from '../machines/machine-planner.js';
import { onDemandView } from './api/on-demand-view.js';

const DAY_MS = 86_400_000;

/** Made once, since its collectors can't be stopped. */
let processMetrics: Registry | undefined;

/** `/healthz`, `/readyz` and `/metrics`. None names a repository or a person. */
export function addMonitoringRoutes(http: FastifyInstance, context: Context): void {
  const { store, queue, links } = context;

  http.get('/healthz', async () => ({ status: 'ok', service: 'perfbot', publicUrl: links.root() }));

  // Redis is only reported: without it, deliveries are still stored, so they must keep coming.
  http.get('/readyz', (_request, reply) => {
    let database = true;
    try {
      store.timestamps.set('ready', Date.now());
    } catch {
      database = false;
    }
    return reply.code(database ? 200 : 503).send({ database, queue: queue.isUp });
  });

  const registry = serverMetrics(context);
  const replies = new Histogram({
    name: 'perfbot_http_reply_seconds',
    help: 'How long replies took.',
    labelNames: ['route', 'status'],
    buckets: [0.01, 0.1, 1, 10],
    registers: [registry],
  });
  http.addHook('onResponse', async ({ routeOptions }, { statusCode, elapsedTime }) => {
    replies.observe({ route: routeOptions.url ?? '', status: statusCode }, elapsedTime / 1000);
  });
  http.get('/metrics', async (_request, reply) => {
    if (!processMetrics) {
      processMetrics = new Registry();
      collectDefaultMetrics({ register: processMetrics });
    }
    return reply.type(registry.contentType).send(await Registry.merge([registry, processMetrics]).metrics());
  });
}

function serverMetrics(context: Context): Registry {
  const { store, queue, forecaster, forges, settings } = context;
  const registry = new Registry();
  /** `read` gives the sum for each value of the label, which is empty where there is no label. */
  const add = (name: string, help: string, label: string, read: () => [value: string, amount: number][]): void => {
    const labelNames = label ? [label] : [];
    const gauge = new Gauge({ name: `perfbot_${name}`, help, labelNames, registers: [], collect });
    registry.registerMetric(gauge);
    function collect(): void {
      gauge.reset();
      for (const [value, amount] of read()) gauge.inc(label ? { [label]: value } : {}, amount);
    }
  };
  const jobsBy = (isCounted: (state: string) => boolean): [string, number][] => {
    const { jobs, fleet } = forecaster.current();
    const nameOf = (target: string[]): string => formatTarget(target.toSorted()) || 'any';
    // A scaler needs a zero, and not a gap, for a target that it may start machines for.
    return [
      ...[[], ...fleet.declared].map((target): [string, number] => [nameOf(target), 0]),
      ...jobs.map(({ target, state }): [string, number] => [nameOf(target), Number(isCounted(state))]),
    ];
  };
  add('jobs_waiting', 'Jobs that wait for a worker.', 'target', () => jobsBy((state) => state === 'queued'));
  add('jobs_running', 'Jobs that a worker has.', 'target', () => jobsBy((state) => state !== 'queued'));
  add('workers', 'Workers that were heard from in the last week.', 'state', () => [
    ...['idle', 'busy', 'away'].map((state): [string, number] => [state, 0]),
    ...forecaster
      .fleet()
      .workers.map(({ isPresent, isBusy }): [string, number] => [!isPresent ? 'away' : isBusy ? 'busy' : 'idle', 1]),
  ]);
  add('queue_up', '1 while Redis answers.', '', () => [['', Number(queue.isUp)]]);
  add('deliveries_pending', 'Webhooks that have yet to be dealt with.', '', () => [
    ['', store.deliveries.countPending()],
  ]);
  add('messages_pending', `Writes that ${forges.names} has yet to get.`, '', () => [
    ['', store.messages.countPending()],
  ]);
  add('files_bytes', "The size of ended jobs' files.", '', () => [['', store.keptFiles.totalBytes()]]);
  if (!settings.machines) return registry;

  const { targets, maxMachines, hoursPerDay } = settings.machines;
  add('machines', 'Machines that were made on demand, and are not yet removed.', 'state', () => [
    ...['booting', 'running', 'removing'].map((state): [string, number] => [state, 0]),
    ...(onDemandView(context)?.machines ?? []).map(({ state }): [string, number] => [state, 1]),
  ]);
  add('machines_limit', 'How many machines may exist at once.', '', () => [['', maxMachines]]);
  add('machine_hours', "Machines' hours in the last 24.", 'provider', () => [
    ...targets.map(({ target }): [string, number] => [target.provider, 0]),
    ...hoursInLastDay(store, Date.now()).map(({ provider, hours }): [string, number] => [provider, hours]),
  ]);
  add('machine_hours_limit', "The limit on machines' hours in any 24.", '', () => [['', hoursPerDay]]);
  add('machine_failures', 'Machines of the last 24 hours that never began their job.', 'reason', () =>
    store.machines.failuresSince(Date.now() - DAY_MS).map(({ reason, count }) => [reason, count]),
  );
  return registry;
}
