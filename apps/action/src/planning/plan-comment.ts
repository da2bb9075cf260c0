// A command in a comment, by the server's rules. The workflow and this code are the default branch's.
import {
  type Asked,
  askAgain,
  type CommandSource,
  couldNotProcess,
  describeSides,
  hasMarker,
  helpText,
  mayCommand,
  mistake,
  notAllowed,
  planRun,
  Refusal,
  signReply,
  targetName,
} from '@perfbot/bot';
import { type Command, type ParseOptions, parseComment } from '@perfbot/command';
import { DEFAULT_HISTORY_THRESHOLD } from '@perfbot/config';
import { ForgeError, fullName, type Posting, type Reaction } from '@perfbot/forge';
import { github, WorkflowClient } from '@perfbot/forge/github';
import { inlineCode } from '@perfbot/report';
import { checkSize, MAX_BENCHMARKS, type Plan } from '../plan.js';
import { postOnce } from '../post.js';
import { manualOf, urlOf, type WorkflowRun } from '../workflow-run.js';
import { lastCommand, STARTED } from './last-command.js';
import { type Planner, planJobs } from './planner.js';

interface Answer {
  reaction: Reaction | null;
  reply: string;
  plan?: Plan;
}

/** Answers the comment. Null where it starts no run. */
export async function planComment(run: WorkflowRun, planner: Planner): Promise<Plan | null> {
  const { reader, writer } = run.client;
  const posting = WorkflowClient.postingOf(github, run.payload);
  if (!posting || posting.author.isBot || hasMarker(posting.body)) return null;
  const { thread, author, reactable } = posting;
  const options = await parseOptions(run, planner);
  const parsed = parseComment(posting.body, options);
  if (parsed.kind === 'none') return null;

  async function send({ reaction, reply }: Answer, ...cause: unknown[]): Promise<void> {
    if (reaction && reactable) await writer.react(reactable, reaction);
    await postOnce(writer, thread.number, signReply(reply, author.login, { manual: manualOf(run) }), ...cause);
  }
  try {
    if (!(await mayCommand({}, reader, author.login))) {
      // One reply serves the thread, so that strangers can't make the bot noisy.
      await send({ reaction: 'confused', reply: notAllowed() }, thread.number, 'refusal');
      return null;
    }
    if (parsed.kind === 'refusal') throw new Refusal(mistake(parsed.error));
    const source = {
      posting,
      reader,
      impliedPull: thread.isPull ? thread.number : null,
      unreadCommands: parsed.unreadCommands,
    };
    const answer = await decide(run, planner, source, parsed.command, options);
    await send(answer, posting.url, answer.plan ? STARTED : 'reply');
    return answer.plan ?? null;
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof ForgeError)) throw error;
    const reply = error instanceof Refusal ? error.message : couldNotProcess(error.message);
    await send({ reaction: 'confused', reply }, posting.url, 'reply');
    if (error instanceof ForgeError) throw error;
    return null;
  }
}

async function parseOptions({ client: { repository } }: WorkflowRun, planner: Planner): Promise<ParseOptions> {
  // A command that needs a broken configuration is refused for it later.
  const suites = await planner.configs.read(repository).then(
    ({ config }) => config.suites,
    () => [],
  );
  const phrases = suites.flatMap(({ name, on }) =>
    on.phrase === undefined ? [] : [{ words: on.phrase, suite: name }],
  );
  return { name: planner.name, extraTags: planner.knownTags(), repository: fullName(repository), phrases };
}

async function decide(
  run: WorkflowRun,
  planner: Planner,
  source: CommandSource,
  typed: Command,
  options: ParseOptions,
): Promise<Answer> {
  const runs = `[the repository's workflow runs](${run.client.repository.url}/actions)`;
  switch (typed.action) {
    case 'help': {
      const parts = {
        moreArguments: [],
        maxBenchmarks: MAX_BENCHMARKS,
        moreLimits: `It is one of ${runs}, and can be followed and cancelled there.`,
      };
      return { reaction: null, reply: await helpText(planner, source, typed, parts) };
    }
    case 'status':
    case 'cancel':
      return {
        reaction: null,
        reply: `I run as a workflow here, and have no queue. Follow or cancel a run among ${runs}.`,
      };
    case 'rerun': {
      if (typed.runs)
        throw new Refusal('Nothing was run: my runs have no numbers here. Post the command that you mean again.');
      const last = await lastCommand(run.client, source.posting, options);
      return start(run, planner, source, askAgain(last, typed, source.posting.url), typed);
    }
    case 'run':
    case 'bisect':
      return start(run, planner, source, { command: typed, url: source.posting.url }, typed);
  }
}

async function start(
  run: WorkflowRun,
  planner: Planner,
  source: CommandSource,
  wanted: Asked,
  typed: Command,
): Promise<Answer> {
  const {
    plan: asked,
    pull,
    workloads,
    threshold = DEFAULT_HISTORY_THRESHOLD,
  } = await planRun(planner, source, wanted, typed);
  const { request, layout, resultNotes } = asked;
  const isBisection = wanted.command.action === 'bisect';
  const { jobs, leftOut, refusals } = planJobs(planner, workloads, isBisection ? 1 : planner.shards);
  const commits = request.sides.map(({ commit }) => commit);
  const plan = checkSize({
    cause: causeOf(source.posting, planner.name, asked.pullHead === null ? null : pull),
    request: isBisection ? { ...request, sides: [] } : request,
    range: isBisection ? { commits, threshold: request.precise ? threshold / 2 : threshold } : null,
    layout,
    resultNotes,
    jobs,
    leftOut,
  });

  const sides = isBisection
    ? request.sides.filter((_, index) => index === 0 || index === commits.length - 1)
    : request.sides;
  const places = new Set(
    jobs.map(({ target, runner }) => (target.length > 0 ? targetName(target) : inlineCode(runner))),
  );
  const heading = `**[This run](${urlOf(run)})** ${isBisection ? 'bisects' : 'measures'} ${describeSides(run.client.repository, sides)}, on ${[...places].join(', ')}.`;
  const reply = [heading, ...refusals, ...asked.statusNotes, 'Each result comes as a new comment.'].join('\n\n');
  return { reaction: 'eyes', reply, plan };
}

function causeOf({ thread, url, author }: Posting, botName: string, openPull: number | null): Plan['cause'] {
  return { kind: 'comment', thread: thread.number, url, requester: author.login, botName, openPull };
}
