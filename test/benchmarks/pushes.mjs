// History on timed benchmarks, in containers: a planted 15% among 32 commits, and 60 pushes that change nothing beside
// busy neighbours.
//   node test/benchmarks/pushes.mjs [planted|unchanged]
import { as, withInstallation } from './installation.mjs';
import { withMachine } from './machine.mjs';
import { withNeighbours } from './neighbours.mjs';

const [BROKEN, CULPRIT, PUSHES] = [20, 23, 60];
const CONFIG = `history: { issues: true }
suites:
  micro:
    on: { push: true }
    build: node --check index.mjs
    benchmarks: { javascript: bench.mjs }
`;
const library = (rounds) => ({
  'index.mjs': `function mix(state) { for (let i = 0; i < 500; i++) state = Math.imul(state ^ i, 16777619); return state; }
export function hash() { let state = 1; for (let round = 0; round < ${rounds}; round++) state = mix(state); return state; }
export const words = (text) => text.split(' ').map((word) => word.toUpperCase()).join('-');
`,
});
const FILES = {
  ...library(20),
  '.github/perfbot.yml': CONFIG,
  'bench.mjs': `import { bench } from 'perfbot';
import { hash, words } from './index.mjs';
const text = 'the quick brown fox '.repeat(20);
bench('hash', () => hash());
bench('words', () => words(text));
`,
};

function jobsOf({ jobs }, repository, origin) {
  const all = [];
  for (let job = jobs.find(1); job; job = jobs.find(job.id + 1)) all.push(job);
  return all.filter((job) => job.repositoryId === repository.id && job.origin === origin);
}

async function planted({ store, createRepository, atRest }) {
  const repository = await createRepository('planted', FILES);
  const special = { [BROKEN]: { 'index.mjs': 'export {' }, [BROKEN + 1]: library(20), [CULPRIT]: library(23) };
  const commits = [];
  for (let number = 1; number <= 32; number++) {
    const files = { 'notes.txt': `${number}`, ...special[number] };
    commits[number] = await repository.commit({ as, branch: 'work', files });
    if (number % 8 > 0) continue;
    await repository.push({ as, branch: 'main', to: commits[number] });
    await atRest();
  }
  const issues = repository.threads();
  const isNamed = issues[0]?.body.includes(`/commit/${commits[CULPRIT]})**`) ?? false;
  const comparisons = jobsOf(store, repository, 'bisect').length;
  await repository.commit({ as, files: library(20) });
  await atRest();
  const isClosed = issues[0]?.state === 'closed';
  console.log(`${issues[0]?.title}\n\n${issues[0]?.body}\n`);
  console.table({ issues: issues.length, 'names the culprit': isNamed, comparisons, 'closed by the revert': isClosed });
  return repository.threads().length === 1 && isNamed && comparisons <= 8 && isClosed;
}

async function unchanged({ store, createRepository, atRest }) {
  const repository = await createRepository('unchanged', FILES);
  for (let push = 1; push <= PUSHES; push++) {
    await repository.commit({ as, files: { 'notes.txt': `${push}` } });
    await atRest();
    console.error(`Push ${push} of ${PUSHES}`);
  }
  const measured = jobsOf(store, repository, 'push').filter(({ state }) => state === 'done').length;
  const findings = store.findings.ofRepository(repository.id).length;
  const issues = repository.threads().length;
  console.table({ measured, 'further comparisons': jobsOf(store, repository, 'bisect').length, findings, issues });
  return measured === PUSHES && findings === 0 && issues === 0;
}

const [only] = process.argv.slice(2);
await withMachine((machine) =>
  withInstallation(machine, async (installation) => {
    const results = [
      only === 'unchanged' || (await planted(installation)),
      only === 'planted' || (await withNeighbours(machine.allCores, () => unchanged(installation))),
    ];
    process.exitCode = results.every(Boolean) ? 0 : 1;
  }),
);
