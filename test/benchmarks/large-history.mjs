// Takes in and checks a push beside 1,000 series of 1,000 points, of which every tenth has regressed. Webhooks are
// sent meanwhile, one after another.
//   node test/benchmarks/large-history.mjs
import { createHmac, randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { as, withInstallation } from './installation.mjs';
import { preparedConfig, preparedLaunches } from './prepared-launches.mjs';

const [SERIES, POINTS] = [1000, 1000];

/** Puts a noisy past before the first push, none of which has been accounted for yet. */
function addPast({ history, branches, seriesGroups, transaction }, repositoryId) {
  const [{ id: groupId, branchId }] = history.seriesGroups(repositoryId);
  const [first, conditions] = [branches.first(branchId), seriesGroups.lastMeasurement(groupId)];
  const commits = Array.from({ length: POINTS }, () => randomUUID());
  transaction(() => {
    const rows = commits.map((commit, at) =>
      branches.place(branchId, { commit, title: '', at: null }, first.position - POINTS + at),
    );
    for (const row of rows) seriesGroups.addMeasurement(groupId, row, conditions);
    for (const { id, settledLevel } of seriesGroups.watched(groupId)) {
      for (const row of rows) {
        const value = settledLevel * (1 + 0.05 * (Math.random() - 0.5));
        seriesGroups.addPoint(id, row, { value, measured: value, level: value, error: 0.025 });
      }
      seriesGroups.settle(id, commits[0], settledLevel);
    }
  });
}

async function timeWebhook({ github, server }) {
  const body = JSON.stringify({ zen: 'Keep it short.' });
  const signature = `sha256=${createHmac('sha256', github.app.webhookSecret).update(body).digest('hex')}`;
  const headers = { 'x-github-event': 'ping', 'x-github-delivery': randomUUID(), 'x-hub-signature-256': signature };
  const start = performance.now();
  const reply = await fetch(server.webhookUrl, {
    method: 'POST',
    body,
    headers: { ...headers, 'content-type': 'application/json' },
  });
  if (!reply.ok) throw new Error(`A webhook got ${reply.status}: ${await reply.text()}`);
  await reply.arrayBuffer();
  return performance.now() - start;
}

await withInstallation(null, async (installation) => {
  const { store, serverDir, createRepository, atRest } = installation;
  const config = preparedConfig({ on: { push: true } });
  const repository = await createRepository('large', { '.github/perfbot.yml': config, ...preparedLaunches(SERIES, 1) });
  await repository.commit({ as, files: { 'notes.txt': '1' } });
  await atRest();
  addPast(store, repository.id);

  await repository.commit({ as, files: preparedLaunches(SERIES, 1.2) });
  // The worker uploads its zip, and then the report.
  const uploadedAt = () => statSync(join(serverDir, 'jobs/2/artifacts-1.zip'), { throwIfNoEntry: false })?.mtimeMs;
  const waits = [];
  while (!store.jobs.find(3)) {
    const wait = await timeWebhook(installation);
    if (uploadedAt()) waits.push(wait);
  }
  const seconds = (Date.now() - uploadedAt()) / 1000;
  const nominated = store.bisections.get(1).plan.candidates.length;
  const series = store.history.seriesOf(repository.id);
  console.table({
    stored: `${series.length} series of ${store.history.points(series[0]).length} points`,
    'from the upload to the search': `${seconds.toFixed(2)} s`,
    nominated,
    'webhooks meanwhile': waits.length,
    'the slowest': `${Math.max(...waits).toFixed(0)} ms`,
  });
  process.exitCode = seconds < 5 && nominated >= SERIES / 10 && Math.max(...waits) < 1000 ? 0 : 1;
});
