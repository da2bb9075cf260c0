import { z } from 'zod';
import type { Entry, JsonReader, Measure } from '../format.js';
import { decode, peek } from '../json-shape.js';
import { countOf } from './iai.js';

const countsSchema = z.record(z.string(), z.unknown());
const profileSchema = z.object({
  tool: z.string(),
  summaries: z.object({ total: z.object({ summary: z.union([z.string(), z.record(z.string(), countsSchema)]) }) }),
});
// Up to version 3 of the summary, Callgrind has a key of its own.
const callgrindSchema = z.union([
  z.object({ callgrind_run: z.object({ total: z.object({ summary: countsSchema }) }) }),
  z.object({ summaries: z.array(z.object({ events: countsSchema })) }),
]);
const schema = z.object({
  module_path: z.string(),
  id: z.string().nullish(),
  profiles: z.array(profileSchema).default([]),
  callgrind_summary: callgrindSchema.nullish(),
});

/** As on the console, so that both give the same rows. */
const LABELS = new Map([
  ['Ir', 'Instructions'],
  ['L1hits', 'L1 Hits'],
  ['LLhits', 'LL Hits'],
  ['TotalRW', 'Total read+write'],
  ['AtTGmaxBytes', 'At t-gmax bytes'],
  ['AtTGmaxBlocks', 'At t-gmax blocks'],
  ['AtTEndBytes', 'At t-end bytes'],
  ['AtTEndBlocks', 'At t-end blocks'],
]);

const isSummary = (one: unknown): boolean => ['benchmark_exe', 'module_path'].every((key) => peek(one, key));

/** What `--output-format=json` prints and `--save-summary` writes, also joined into a list. */
export const gungraunJson: JsonReader = {
  recognises: (document) => isSummary([document].flat()[0]),
  read: (documents) => documents.flat().map((document) => entryOf(decode(schema, document))),
};

function entryOf({ module_path: path, id, profiles, callgrind_summary: old }: z.infer<typeof schema>): Entry {
  const measures: Measure[] = [];
  function add(tool: string, counts: Record<string, unknown> = {}): void {
    for (const [key, count] of Object.entries(counts).sort(([a], [b]) => Number(b === 'Ir') - Number(a === 'Ir'))) {
      const label = LABELS.get(key) ?? key.replace(/(?<=[a-z\dL])(?=[A-Z][a-z]{2})/g, ' ');
      const amount = newAmountOf(count);
      if (typeof amount === 'number') measures.push(countOf(label, amount, tool.toUpperCase(), measures));
    }
  }
  if (old) add('', 'summaries' in old ? old.summaries[0]?.events : old.callgrind_run.total.summary);
  for (const { tool, summaries } of profiles) {
    const { summary } = summaries.total;
    if (typeof summary !== 'string') add(tool, Object.values(summary)[0]);
  }
  const name = id ? `${path} ${id}` : path;
  return measures.length > 0 ? { name, measures } : { name, failure: 'It has no counts.' };
}

/** The baseline's stands beside it, or alone. */
function newAmountOf(count: unknown): unknown {
  const own = peek(count, 'new') ?? peek(count, 'metrics', 'Left') ?? peek(count, 'metrics', 'Both', 0);
  return peek(own, 'Int') ?? peek(own, 'Float') ?? own;
}
