// Windows gives a program one line, which each kind of program splits in its own way.
import { statSync } from 'node:fs';
import { win32 } from 'node:path';
import { VERBS } from './verbs.js';

/** The folder of the `sh` and the Unix tools that come with Git. */
export const SHELL_FOLDER = 'PERFBOT_SHELL_FOLDER';

type Variables = Record<string, string | undefined>;

export interface CommandLine {
  file: string;
  /** Quoted, and ready to be joined with spaces. */
  words: string[];
  env: Record<string, string>;
}

/** A program, or the shell that a line needs, is missing. */
export class NotFound extends Error {}

const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
};

const WORD = /(?:[\p{L}\p{N}_./:+=,@%-]|'[^']*'|"[^"$`\\]*")+/gu;

/** The words of a line in which a shell would do no more than take off the quotes. */
export function plainWords(line: string): string[] | null {
  const text = line.trim();
  const words = text.match(WORD);
  if (!words || /[^ \t]/.test(text.replace(WORD, '')) || /^\w+=/.test(text)) return null;
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
}

/** As Microsoft's C runtime reads it. */
export const quoted = (word: string): string =>
  /^[^\s"]+$/.test(word)
    ? word
    : `"${word.replace(/(\\*)("|$)/g, (_, slashes, end) => slashes + slashes + (end && '\\"'))}"`;

/** Git's tools take every backslash in quotes for an escape, and expand what is not in quotes. */
const quotedForGit = (word: string): string => `"${word.replace(/["\\]/g, '\\$&')}"`;

/** No quoting keeps these from cmd.exe, which reads a batch file's arguments twice. */
const BEYOND_CMD = /["%\r\n]|\\$/;

/** One entry for each name, whatever its case. The later wins. */
function distinct(env: Variables): Record<string, string> {
  const byName = new Map<string, [string, string]>();
  for (const [name, value] of Object.entries(env)) {
    const upper = name.toUpperCase();
    if (value !== undefined) byName.set(upper, [['PATH', 'COMSPEC'].includes(upper) ? upper : name, value]);
  }
  return Object.fromEntries(byName.values());
}

/** Unlike Windows, it looks in the working folder only for a name with a slash, so that a checkout can't stand in for a tool. */
export function findProgram(name: string, path: string, cwd: string, exists = isFile): string | undefined {
  const folders = /[\\/]/.test(name) ? [cwd] : path.replaceAll('"', '').split(';').filter(Boolean);
  const endings = /\.(exe|com|cmd|bat)$/i.test(name) ? [''] : ['.exe', '.com', '.cmd', '.bat'];
  return folders.flatMap((folder) => endings.map((ending) => win32.resolve(cwd, folder, name + ending))).find(exists);
}

/** A line of plain words starts with no shell, which on Windows would take longer than many commands. Throws `NotFound`. */
export function commandLineOf(command: string[], variables: Variables, cwd: string, exists = isFile): CommandLine {
  const env = distinct(variables);
  const tools = env[SHELL_FOLDER];

  function start([name = '', ...args]: string[]): CommandLine | undefined {
    const file = findProgram(name, env.PATH ?? '', cwd, exists);
    if (!file) return undefined;
    if (!/\.(cmd|bat)$/i.test(file)) {
      const quote = win32.dirname(file) === tools ? quotedForGit : quoted;
      return { file, words: [quoted(file), ...args.map(quote)], env };
    }
    if (args.some((word) => BEYOND_CMD.test(word))) return undefined;
    const line = [file, ...args].map((word) => (/^[\w./:@+-]+$/.test(word) ? word : `"${word}"`)).join(' ');
    const cmd = env.COMSPEC ?? 'C:\\Windows\\System32\\cmd.exe';
    return { file: cmd, words: [quoted(cmd), '/d', '/s', '/c', `"${line}"`], env };
  }

  const [verb, line = '', bin] = command;
  if (verb !== VERBS.line && verb !== VERBS.buildLine) {
    const started = start(command);
    if (!started) throw new NotFound(`${verb}: not found`);
    return started;
  }
  // Windows has a `find` and a `sort` of its own, which a line doesn't mean.
  env.PATH = [bin && win32.resolve(cwd, bin), tools, env.PATH].filter(Boolean).join(';');
  const words = plainWords(line);
  const started = (words && start(words)) ?? (tools ? start([win32.join(tools, 'sh.exe'), '-ec', line]) : undefined);
  if (started) return started;
  const cause = words ? `${words[0]}: not found` : 'This line needs a shell';
  throw new NotFound(
    `${cause}, and the sh of Git for Windows was not found. Install that, or put a sh.exe on the path.`,
  );
}
