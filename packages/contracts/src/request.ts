import { z } from 'zod';
import { sideSchema } from './report.js';

export const snippetSchema = z.object({
  /** One of the ids that `@perfbot/harnesses` lists. */
  language: z.string(),
  code: z.string(),
});
export type Snippet = z.infer<typeof snippetSchema>;

/** What to measure. With the repository, it is all that is needed to repeat a report. */
export const requestSchema = z.object({
  /** Full commit ids. One is measured alone; of more, each is compared with the first. A commit may repeat. */
  sides: z.array(sideSchema).min(1),
  /** A request has either a snippet or a suite. */
  snippet: snippetSchema.nullable(),
  suite: z
    .object({
      /** As `config` spells it. */
      name: z.string(),
      /** Those that replace the suite's defaults. */
      params: z.record(z.string(), z.string()),
      /** The commit of the other repository that holds the benchmarks. Null leaves it to the job to look it up. */
      sourceCommit: z.string().nullable(),
    })
    .nullable(),
  filters: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  precise: z.boolean(),
  /** Adds a profiling pass. With no `events` of perf's, the usual ones are counted. */
  profile: z.object({ events: z.array(z.string()) }).optional(),
  /** The harness's own options, one word each. */
  harnessArguments: z.array(z.string()),
  /** The text of the repository's `.github/perfbot.yml`, where it has one. */
  config: z.string().nullable(),
});
export type Request = z.infer<typeof requestSchema>;

export const CONFIG_PATH = '.github/perfbot.yml';
