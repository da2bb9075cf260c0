import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { failureSchema, reportSchema } from '@perfbot/contracts';
import { SNIPPET_LANGUAGES } from '@perfbot/harnesses/syntaxes';
import { z } from 'zod';
import { stopSignal } from '../stop-signal.js';
import { callRun, type RunCall } from './call-run.js';
import { describeFailure, summarise, summarySchema } from './summary.js';

const MOST_NAMES = 300;
/** A client gives up on a call of which it hears nothing. */
const REPEAT_MS = 10_000;

const INSTRUCTIONS = `perfbot says whether a change made code faster or slower, even on a noisy machine. Go by a row's verdict and not by its ratio: "same" and "inconclusive" are no gain. A benchmark takes some seconds, so list them first and give a filter.`;

const choosing = z.object({
  repo: z.string().optional().describe("The repository's folder. Default: where the server was started."),
  head: z.string().optional().describe('The commit to judge. Default: the work tree, with its uncommitted edits.'),
  suites: z
    .array(z.string())
    .optional()
    .describe("Suites of .github/perfbot.yml. Default: the repository's benchmarks."),
  snippet: z
    .object({ language: z.enum(SNIPPET_LANGUAGES.map(({ id }) => id)), code: z.string() })
    .optional()
    .describe("Benchmarks of your own, written for the language's usual library. They see the repository's code."),
  filters: z.array(z.string()).optional().describe('Globs of the names to run, in which * is wild.'),
});
const comparing = choosing.extend({
  base: z
    .string()
    .optional()
    .describe('The commit to compare with. HEAD judges only the uncommitted edits. Default: where the branch began.'),
  command: z.string().optional().describe('A shell command to time, in place of benchmarks.'),
  precise: z.boolean().optional().describe('Take longer, to see changes down to 1%.'),
});
const namesSchema = z.object({
  benchmarks: z.array(z.string()).describe(`${MOST_NAMES} at most. A filter finds the others.`),
  count: z.number(),
  failures: z.array(z.string()),
});
const listedSchema = z.object({
  benchmarks: z.array(z.object({ name: z.string() })),
  failures: z.array(failureSchema),
});

export interface McpOptions {
  repo: string;
  sandbox?: string;
}

const answer = (structuredContent: Record<string, unknown>, isError: boolean): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(structuredContent) }],
  structuredContent,
  isError,
});

function createServer(options: McpOptions, version: string, closing: AbortSignal): McpServer {
  async function run(
    { repo = options.repo, suites, filters, snippet, ...flags }: z.infer<typeof comparing>,
    more: RunCall['flags'],
    { mcpReq }: ServerContext,
  ): Promise<unknown> {
    const progressToken = mcpReq._meta?.progressToken;
    let [progress, last] = [0, 'Starting'];
    function tell(message: string): void {
      last = message;
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
    }
    const timer = setInterval(() => tell(last), REPEAT_MS);
    return callRun({
      flags: { ...flags, repo, sandbox: options.sandbox, suite: suites, filter: filters, ...more },
      snippet,
      signal: AbortSignal.any([mcpReq.signal, closing]),
      onLine: tell,
    }).finally(() => clearInterval(timer));
  }

  const compare = (profile: boolean) => async (input: z.infer<typeof comparing>, context: ServerContext) => {
    // With a head and no base, `perfbot run` compares nothing.
    if (input.head !== undefined && input.base === undefined) throw new Error('Give a base to compare that head with.');
    const summary = summarise(reportSchema.parse(await run(input, { profile }, context)));
    return answer(summary, summary.rows.length === 0);
  };

  const server = new McpServer({ name: 'perfbot', version }, { instructions: INSTRUCTIONS });
  server.registerTool(
    'list_benchmarks',
    {
      description: "Builds the repository and gives its benchmarks' names. It measures nothing.",
      inputSchema: choosing.strict(),
      outputSchema: namesSchema,
    },
    async (input, context) => {
      const { benchmarks, failures } = listedSchema.parse(await run(input, { list: true }, context));
      const names = benchmarks.slice(0, MOST_NAMES).map(({ name }) => name);
      const found = { benchmarks: names, count: benchmarks.length, failures: failures.map(describeFailure) };
      return answer(found, names.length === 0);
    },
  );
  const schemas = { inputSchema: comparing.strict(), outputSchema: summarySchema };
  server.registerTool(
    'compare',
    {
      description: 'Says for each benchmark whether the work tree, or a commit, is faster or slower than a base.',
      ...schemas,
    },
    compare(false),
  );
  server.registerTool(
    'profile',
    {
      description: 'As compare, and also names the functions whose time changed. It takes longer: give a filter.',
      ...schemas,
    },
    compare(true),
  );
  return server;
}

/** Until the client closes its end, or a signal comes. Either stops the runs that are under way. */
export function serveMcp(options: McpOptions, version: string): void {
  const closed = new AbortController();
  const closing = AbortSignal.any([closed.signal, stopSignal()]);
  const handle = serveStdio(() => createServer(options, version, closing));
  process.stdin.once('close', () => closed.abort());
  closing.addEventListener('abort', () => void handle.close().finally(() => process.stdin.destroy()));
}
