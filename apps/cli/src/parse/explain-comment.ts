import { type Command, formatCommand, formatTarget, LIMITS, parseComment } from '@perfbot/command';
import { InputError } from '@perfbot/contracts';
import { HARNESS_OPTIONS } from '@perfbot/harnesses/syntaxes';
import { readTextFile } from '../text-file.js';

interface Flags {
  json?: boolean;
  tags?: string[];
  name: string;
}

/** Room for a comment at the limit in any encoding, so that the parser's own refusal is the one usually seen. */
const MAX_BYTES = LIMITS.commentSize * 16;

export async function explainComment(file: string | undefined, flags: Flags): Promise<void> {
  const name = flags.name.replace(/^@/, '');
  if (!/^\S+$/.test(name)) throw new InputError('--name needs one word, such as perfbot.');
  const body = await readTextFile(file === undefined || file === '-' ? null : file, MAX_BYTES);
  const parsed = parseComment(body, { name, extraTags: flags.tags });

  if (parsed.kind === 'refusal') throw new InputError(parsed.error);
  if (parsed.kind === 'none') {
    const why = `No command: no line of ordinary text starts with @${name}.`;
    console.log(flags.json ? JSON.stringify({ command: null }) : why);
    return;
  }
  if (parsed.unreadCommands > 0) console.error("Only a comment's first command is read, and this one has more.");
  const { command } = parsed;
  console.log(flags.json ? JSON.stringify({ command }, null, 2) : summarise(command, name));
}

function summarise(command: Command, name: string): string {
  const { snippet } = command;
  const lines = snippet?.code.split('\n').length;
  const pairs = (values: Record<string, string>): string =>
    Object.entries(values)
      .map((pair) => pair.join('='))
      .join('  ');
  const switches = (['profile', 'precise', 'self'] as const).filter((flag) => command[flag]);
  const option = HARNESS_OPTIONS.find(({ spelling }) => spelling === command.harnessArguments[0]) ?? HARNESS_OPTIONS[0];
  const rows: [string, string][] = [
    ['Command', formatCommand(command, name)],
    ['Action', command.action],
    ['Targets', command.targets.map(formatTarget).join(', ')],
    ['Pull request', command.pr === null ? '' : `#${command.pr}`],
    ['At', command.at ?? ''],
    ['Commits', command.commits.join(', ')],
    ['Suites', command.suites.join(', ')],
    ['Parameters', pairs(command.params)],
    ['Configuration', command.config ?? ''],
    ['Filters', command.filters.join('  ')],
    ['Variables', pairs(command.env)],
    ['Switches', switches.join(', ')],
    ['Perf events', command.perfEvents.join(', ')],
    [option?.owner ?? '', command.harnessArguments.join(' ')],
    ['Snippet', snippet ? `${snippet.language}, ${lines} ${lines === 1 ? 'line' : 'lines'}` : 'none'],
  ];
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  return rows
    .filter(([, value]) => value !== '')
    .map(([label, value]) => label.padEnd(width) + value)
    .join('\n');
}
