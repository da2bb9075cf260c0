import { access, constants, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Files, Report } from '@perfbot/contracts';
import { InputError } from '@perfbot/contracts';
import type { FinishedJob } from '@perfbot/report';
import {
  renderFailures,
  renderRows,
  renderTerminal,
  type TerminalOptions,
  visibleLine,
  writeZip,
} from '@perfbot/report';
import type { Environment } from '../settings/environment.js';
import type { RunOptions } from './read-request.js';

function terminalOf({ isTTY, columns }: NodeJS.WriteStream, env: Environment): TerminalOptions {
  return { color: Boolean(isTTY) && !env.NO_COLOR, columns: isTTY && columns ? columns : 120 };
}

export function printRows(rows: Report, env: Environment): void {
  for (const line of renderRows(rows, terminalOf(process.stderr, env).color)) console.error(`  ${line}`);
}

export async function printReport(
  { report, files }: FinishedJob,
  { json, out }: RunOptions,
  env: Environment,
): Promise<void> {
  const terminal = { ...terminalOf(process.stdout, env), filesDir: out };
  console.log(json ? JSON.stringify(report, null, 2) : `\n${renderTerminal(report, terminal).trimEnd()}`);
  if (out !== undefined) await writeFiles(out, files());
  else if (report.comparisons.some(({ profiles }) => profiles?.some(({ profiler }) => profiler)))
    console.error('The flame graphs were not kept. Add --out DIR for them.');
}

/** Standard output has only the names, for scripts. */
export function printNames({ report, names }: FinishedJob, { json }: RunOptions, env: Environment): void {
  const { failures, warnings } = report;
  const lines = json
    ? [JSON.stringify({ benchmarks: names.map((name) => ({ name })), failures, warnings }, null, 2)]
    : names.map(visibleLine);
  for (const line of lines) console.log(line);
  for (const block of renderFailures(report, terminalOf(process.stderr, env))) console.error(block);
  for (const warning of warnings) console.error(`Warning: ${visibleLine(warning)}`);
}

/** Checked first, so that a long run is not lost to a typo. */
export async function checkWritable(dir: string): Promise<void> {
  try {
    await mkdir(dir, { recursive: true });
    await access(dir, constants.W_OK);
  } catch (error) {
    throw new InputError(`Can't write to the folder ${dir}: ${(error as Error).message}`);
  }
}

async function writeFiles(dir: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), content);
  }
  await writeZip(files, join(dir, 'artifacts.zip'));
  console.error(`Wrote the report, the samples and the log to ${dir}`);
}
