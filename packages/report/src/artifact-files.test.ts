import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { reportSchema } from '@perfbot/contracts';
import { expect, onTestFinished, test } from 'vitest';
import yauzl from 'yauzl';
import { reports, request } from '../samples/reports.js';
import { artifactFiles, writeZip } from './index.js';

const sample = { comparison: 0, pair: 1, side: 'head', phase: 'measure', operations: 20, wallNs: 31, costNs: 30 };

function filesWith(files, config = null) {
  const outcome = { report: reports.mixed, samples: [{ benchmark: '=a', ...sample }], rounds: [], files };
  return artifactFiles({
    outcome,
    request: { ...request, config },
    snippetFile: 'snippet.js',
    log: 'Built.\n',
    cloneUrl: null,
  });
}

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'perfbot-zip-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function readZip(path) {
  const zip = await promisify(yauzl.open)(path, { lazyEntries: true, autoClose: false });
  const entries = [];
  await new Promise((resolve, reject) => {
    zip.on('entry', (entry) => entries.push(entry) && zip.readEntry());
    zip.on('end', resolve).on('error', reject).readEntry();
  });
  const files = {};
  for (const entry of entries) files[entry.fileName] = await text(await promisify(zip.openReadStream).call(zip, entry));
  zip.close();
  return files;
}

test('holds the report, the samples and all that repeats the run', () => {
  const files = filesWith({ 'logs/PR.txt': 'npm ci' }, 'suites: {}\n');
  expect(Object.keys(files).sort().join(' ')).toBe(
    'distributions.json log.txt logs/PR.txt machine.json perfbot.yml report.csv report.json report.md reproduce.sh samples.csv snippet.js',
  );
  expect(reportSchema.parse(JSON.parse(files['report.json']))).toEqual(reports.mixed);
  expect(files['snippet.js']).toBe(request.snippet.code);
  expect(files['samples.csv']).toBe(
    "benchmark,comparison,pair,side,phase,operations,wallNs,costNs\n'=a,0,1,head,measure,20,31,30\n",
  );
});

test("a job's own files neither leave the folder nor replace another file", () => {
  const files = filesWith({ '../../a.txt': '1', '/a.txt': '2', 'C:\\b<T>.asm': '3', 'Report.json': '4', '..': '5' });
  expect(files).toMatchObject({ 'a.txt': '1', 'a-2.txt': '2', 'C_/b_T_.asm': '3', 'Report-2.json': '4', unnamed: '5' });
});

test('a zip gives back what went in', async () => {
  const files = filesWith({ 'empty.txt': '', 'logs/漢.txt': '😀 é\n'.repeat(100_001) });
  const path = join(temporaryFolder(), 'new/artifacts.zip');
  await writeZip(files, path);
  expect(await readZip(path)).toEqual(files);
});

test('a zip that cannot be written leaves nothing behind', async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'taken.zip'));
  await expect(writeZip({ 'a.txt': 'a' }, join(folder, 'taken.zip'))).rejects.toThrow(/EISDIR|EPERM/);
  expect(readdirSync(folder)).toEqual(['taken.zip']);
});
