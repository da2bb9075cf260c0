// Once a script has been given made-up results, what it prints or saves may hold them.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { devNull, tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { resolve } from '../../system/paths.js';

type Method = (...args: unknown[]) => unknown;

const WRITERS = ['writeFile', 'writeFileSync', 'appendFile', 'appendFileSync', 'createWriteStream'];
const OPENERS = ['open', 'openSync'];

function replace(owner: object, name: string, wrap: (original: Method) => Method): void {
  const original = Reflect.get(owner, name) as Method | undefined;
  if (original) Reflect.set(owner, name, wrap(original));
}

/** While it is raised, the script prints nothing, and changes no file that is older than `compiledFile`. */
export function guardOutput(root: string, compiledFile: string): { raise(): void; lower(): void } {
  const compiledAt = fs.statSync(compiledFile).mtimeMs;
  let isRaised = false;

  /** A later benchmark may need a file that the script makes for it. */
  function isProtected(target: unknown): boolean {
    if (!isRaised || !(typeof target === 'string' || target instanceof URL)) return false;
    const path = resolve(target instanceof URL ? fileURLToPath(target) : target);
    if (![root, tmpdir()].some((folder) => path.startsWith(`${resolve(folder)}/`))) return true;
    return (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < compiledAt;
  }

  for (const owner of [fs, fs.promises]) {
    for (const name of [...WRITERS, ...OPENERS]) {
      const writes = (flags: unknown): boolean => WRITERS.includes(name) || /^[wa]\+?$/.test(String(flags));
      replace(owner, name, (original) => (target, ...rest) => {
        return original(isProtected(target) && writes(rest[0]) ? devNull : target, ...rest);
      });
    }
  }
  syncBuiltinESMExports();

  const muted: Method = (...args) => {
    const done = args.at(-1);
    if (typeof done === 'function') process.nextTick(done);
    return true;
  };
  function raise(): void {
    for (const stream of [process.stdout, process.stderr]) Object.assign(stream, { write: muted });
    isRaised = true;
  }
  return {
    raise,
    lower() {
      for (const stream of [process.stdout, process.stderr]) Reflect.deleteProperty(stream, 'write');
      isRaised = false;
    },
  };
}
