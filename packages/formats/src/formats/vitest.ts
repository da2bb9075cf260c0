import { z } from 'zod';
import type { Amount, Entry, Format, Warn } from '../format.js';
import { excerpt } from '../format-error.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { shortPaths } from '../short-paths.js';
import { typicalTime } from '../units.js';

const benchmarksSchema = z.array(z.object({ name: z.string(), median: amountSchema, mean: amountSchema }));

/** `--outputJson`, up to vitest 4. */
const filesSchema = z.object({
  files: z.array(
    z.object({
      filepath: z.string(),
      groups: z.array(z.object({ fullName: z.string(), benchmarks: benchmarksSchema })),
    }),
  ),
});

/** The JSON reporter, before `--outputJson` replaced it. */
const suitesSchema = z.object({ testResults: z.record(z.string(), benchmarksSchema) });

/** The JSON reporter from vitest 5, where benchmarks run inside tests. */
const taskSchema = z.object({
  name: z.string(),
  latency: z.object({ p50: amountSchema, mean: amountSchema }).nullish(),
});
const testSchema = z.object({
  ancestorTitles: z.array(z.string()),
  title: z.string(),
  status: z.string().optional(),
  failureMessages: z.array(z.string()).nullish(),
  benchmarks: z.array(z.object({ tasks: z.array(taskSchema) })).default([]),
});
const testsSchema = z.object({
  testResults: z.array(z.object({ name: z.string(), assertionResults: z.array(testSchema) })),
});

export const vitest: Format = {
  name: 'vitest',
  hasGroups: true,
  json: {
    recognises: (document) =>
      peek(document, 'files', 'length') === 0 ||
      (peek(document, 'files', 0, 'groups') ?? peek(document, 'testResults')) !== undefined,
    read: (documents, warn) =>
      documents.flatMap((document) => {
        if (peek(document, 'files')) return readFiles(document, warn);
        return Array.isArray(peek(document, 'testResults')) ? readTests(document, warn) : readSuites(document);
      }),
  },
};

function readFiles(document: unknown, warn: Warn): Entry[] {
  const { files } = decode(filesSchema, document);
  const paths = shortPaths(files.map(({ filepath }) => filepath));
  return files.flatMap(({ filepath, groups }) => {
    const file = paths.get(filepath) ?? filepath;
    if (groups.length === 0) warn(ranNothing(file));
    return groups.flatMap(({ fullName, benchmarks }) => {
      // A group's name starts with its file's path within the project, which is the same in every checkout.
      const isAbsolute = /^(?:[A-Za-z]:)?[\\/]/.test(filepath) && fullName.startsWith(filepath);
      const group = isAbsolute ? file + fullName.slice(filepath.length) : fullName;
      return benchmarks.map(({ name, median, mean }) => entryOf([group, name], median, mean));
    });
  });
}

function readSuites(document: unknown): Entry[] {
  return Object.entries(decode(suitesSchema, document).testResults).flatMap(([suite, benchmarks]) =>
    benchmarks.map(({ name, median, mean }) => entryOf([suite, name], median, mean)),
  );
}

function readTests(document: unknown, warn: Warn): Entry[] {
  const files = decode(testsSchema, document).testResults;
  const paths = shortPaths(files.map(({ name }) => name));
  return files.flatMap(({ name: path, assertionResults }) => {
    const file = paths.get(path) ?? path;
    if (assertionResults.length === 0) warn(ranNothing(file));
    return assertionResults.flatMap(({ ancestorTitles, title, status, failureMessages, benchmarks }) => {
      const test = [file, ...ancestorTitles, title];
      if (status === 'failed') {
        const [reason] = failureMessages?.[0]?.split('\n', 1) ?? [];
        return [{ name: test.join(' > '), failure: excerpt(reason || 'Its test failed.') }];
      }
      const tasks = benchmarks.flatMap((benchmark) => benchmark.tasks);
      return tasks.map(({ name, latency }) => entryOf([...test, name], latency?.p50, latency?.mean));
    });
  });
}

function entryOf(path: string[], median: Amount, mean: Amount): Entry {
  const name = path.filter(Boolean).join(' > ');
  if (!median && !mean) return { name, failure: 'It threw, or did not finish.' };
  return { name, measures: [typicalTime(median, mean, 'ms')] };
}

function ranNothing(file: string): string {
  return `${file} has no results: it did not load, or all of it was skipped.`;
}
