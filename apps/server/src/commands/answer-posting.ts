import {
  couldNotProcess,
  helpText,
  mayCommand,
  mistake,
  notAllowed,
  Refusal,
  signReply,
  unreadCommandsNote,
} from '@perfbot/bot';
import type { Command, Phrase } from '@perfbot/command';
import { ForgeError, fullName, isSameName, type Posting, type Repository } from '@perfbot/forge';
import type { Context } from '../context.js';
import { hostOf } from '../host.js';
import { knownTags } from '../jobs/fleet.js';
import { queueText } from '../messages/queue.js';
import { goingQuiet, quotasText } from '../messages/quotas.js';
import { ofCommand } from '../outbox/marker.js';
import { inThread } from '../parsing/in-thread.js';
import { acceptRun } from './accept-run.js';
import { cancelJobs } from './cancel-jobs.js';
import type { Answer, CommandSource, Decision } from './command-source.js';
import { prepareRun } from './prepare-run.js';

/** Another bot may use an ordinary account. After this many replies that led to no run, it gets no more. */
const FRUITLESS_REPLIES = 20;
const DAY_MS = 86_400_000;

/** Deals with a new text, once, however often it is delivered. Throws when it is worth trying again. */
export async function answerPosting(context: Context, posting: Posting, receivedAt: number): Promise<void> {
  const { settings, store, forges, log } = context;
  if (posting.author.isBot || store.commands.has(posting)) return;
  const tracked = store.threads.trackedBy(posting.repository.id, posting.thread.number);
  const repository = tracked?.repository ?? posting.repository;
  const isServed = forges.serves(repository);
  const options = {
    name: settings.name,
    extraTags: knownTags(context.forecaster.fleet()),
    repository: fullName(repository),
    phrases: isServed ? await phrasesOf(context, repository) : [],
  };
  const parsed = await inThread('readComment', { body: posting.body, options });
  if (parsed.kind === 'none') return;
  if (!isServed) {
    log.info({ repository: fullName(repository) }, 'Ignoring a command, because its owner is not served');
    return;
  }
  const impliedPull = tracked?.number ?? (posting.thread.isPull ? posting.thread.number : null);
  const unreadCommands = parsed.kind === 'command' ? parsed.unreadCommands : 0;
  const source: CommandSource = { posting, receivedAt, reader: forges.reader(repository), impliedPull, unreadCommands };

  try {
    if (!(await mayCommand(forges.of(repository).settings, source.reader, posting.author.login))) {
      record(context, source, (thread) => refusePerson(store.commands.refusedIn(thread.id), posting.author.login));
      return;
    }
    if (parsed.kind === 'refusal') throw new Refusal(mistake(parsed.error));
    record(context, source, await decide(context, source, parsed.command));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    record(context, source, refusing(error.message));
  }
}

function refusing(reply: string): Decision {
  return () => ({ outcome: 'reply', reaction: 'confused', reply });
}

async function phrasesOf({ configs }: Context, repository: Repository): Promise<Phrase[]> {
  const suites = (await configs.recent(repository))?.config.suites ?? [];
  return suites.flatMap(({ name, on }) => (on.phrase === undefined ? [] : [{ words: on.phrase, suite: name }]));
}

/** For a text that is given up. A command must not vanish, and ordinary talk must not get an answer. */
export async function apologiseFor(
  context: Context,
  posting: Posting,
  receivedAt: number,
  error: unknown,
): Promise<void> {
  const tracked = context.store.threads.trackedBy(posting.repository.id, posting.thread.number);
  const phrases = await phrasesOf(context, tracked?.repository ?? posting.repository).catch(() => []);
  const options = { name: context.settings.name, phrases };
  if ((await inThread('readComment', { body: posting.body, options })).kind === 'none') return;
  const reply = couldNotProcess(error instanceof ForgeError ? error.message : null);
  record(context, { posting, receivedAt, unreadCommands: 0 }, refusing(reply));
}

async function decide(context: Context, source: CommandSource, command: Command): Promise<Decision> {
  switch (command.action) {
    case 'help': {
      const reply = await helpText(hostOf(context), source, command, {
        moreArguments: [
          ['`rerun N`', "Repeat that one of this thread's runs."],
          ['`cancel`, `cancel N`', "Stop all of this thread's jobs; stop that run."],
          ['`status`', 'Show the queue.'],
        ],
        maxBenchmarks: context.settings.maxBenchmarks,
        moreLimits: quotasText(context.settings),
      });
      return () => ({ outcome: 'reply', reaction: null, reply });
    }
    case 'status':
      return () => {
        const reply = queueText(context.forecaster.current(), source.reader.repository);
        return { outcome: 'reply', reaction: null, reply };
      };
    case 'cancel':
      return (thread) => cancelJobs(context, source, command, thread);
    case 'bisect':
    case 'run':
    case 'rerun': {
      const prepared = await prepareRun(context, source, command);
      return (thread) => acceptRun(context, source, prepared, thread);
    }
  }
}

/** It is said once a thread, and each further person gets one reaction, so that strangers can't make the bot noisy. */
function refusePerson(refusedBefore: string[], login: string): Answer {
  return {
    outcome: 'refusal',
    reaction: refusedBefore.some((other) => isSameName(other, login)) ? null : 'confused',
    reply: refusedBefore.length === 0 ? notAllowed() : null,
  };
}

/** The command's record, its run and its replies are stored together or not at all. */
function record(
  context: Context,
  source: Pick<CommandSource, 'posting' | 'receivedAt' | 'unreadCommands'>,
  decision: Decision,
): void {
  const { store, links } = context;
  const { posting, receivedAt } = source;
  const author = posting.author.login;
  store.transaction(() => {
    if (store.commands.has(posting)) return;
    const now = Date.now();
    const thread = store.threads.ensure(posting.repository, posting.thread.number);
    const fruitless = store.commands.fruitlessSince(thread.id, author, now - DAY_MS);
    const answer = quieten(decision(thread), fruitless);
    store.commands.add(posting, thread.id, receivedAt, answer.outcome);
    if (answer.reaction && posting.reactable) {
      store.messages.add(thread.id, { kind: 'reaction', to: posting.reactable, reaction: answer.reaction });
    }
    if (answer.reply) {
      const notes = source.unreadCommands > 0 ? [unreadCommandsNote(source.unreadCommands)] : [];
      const body = signReply([answer.reply, ...notes].join('\n\n'), author, { manual: links.manual });
      store.messages.add(thread.id, { kind: 'comment', body }, ofCommand(posting, 'reply'));
    }
  });
  context.changed();
}

function quieten(answer: Answer, fruitless: number): Answer {
  if (answer.reply === null || fruitless < FRUITLESS_REPLIES) return answer;
  const reply = fruitless === FRUITLESS_REPLIES ? goingQuiet(FRUITLESS_REPLIES) : null;
  return { ...answer, reaction: answer.reaction ?? 'confused', reply };
}
