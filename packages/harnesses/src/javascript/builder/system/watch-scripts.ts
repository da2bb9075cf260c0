// Sees whether a build's scripts reach beyond Node and the installed packages, to what can change between two builds.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, IS_WINDOWS, join } from '../../runner/system/paths.js';
import {
  BUILD_SCRIPTS,
  INSTALL_SCRIPTS,
  PACK_SCRIPTS,
  PREPARE_SCRIPTS,
  preparationsIn,
  reachedFrom,
} from '../build-scripts.js';
import { textOf } from '../package-manager.js';
import type { Package } from '../packages.js';
import { managerBin } from '../run-program.js';

/** These give the same result in any version. */
const PLAIN = new Set(
  `node npm npx pnpm yarn bun sh bash env git true false test [ echo printf cat cp mv rm ln ls mkdir rmdir mktemp touch chmod
  basename dirname readlink realpath pwd uname which sed grep find xargs head tail tr cut sort tee wc getconf ldd`.split(
    /\s+/,
  ),
);
/** The managers that are no Node programs fetch unseen, and so does git. */
const FETCHES = /\b(dlx|bunx|bun x|(pnpm|bun) (i|install|add)|git (clone|fetch|submodule))\b/;

const noteAndRun = (notes: string): string => `#!/bin/sh
echo "\${0##*/}" >> '${notes}'
exec "$(PATH=$PERFBOT_UNWATCHED_PATH; command -v "\${0##*/}")" "$@"
`;

/** Every Node of the build loads this first. A program that is named by its whole path doesn't pass by the links. */
const preload = (notes: string): string => `
const note = (what) => require('node:fs').appendFileSync(${JSON.stringify(notes)}, what + '\\n');
const { Socket } = require('node:net');
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first] = args.flat();
  if (!first?.path && !/^\\//.test(typeof first === 'string' ? first : '')) note('the network');
  return connect.apply(this, args);
};
const processes = require('node:child_process');
const isOutside = (file) => /^\\//.test(file) && !file.startsWith(${JSON.stringify(`${process.cwd()}/`)}) && !/\\/(node|sh|bash|env|npm)$/.test(file);
for (const name of ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync']) {
  processes[name] = new Proxy(processes[name], {
    apply(run, self, args) {
      const [file] = String(args[0]).split(' ');
      if (isOutside(file)) note(file);
      return Reflect.apply(run, self, args);
    },
  });
}
`;

/** The scripts must run with these variables. */
export function watchScripts(
  { PATH = '', NODE_OPTIONS = '' }: NodeJS.ProcessEnv,
  packages: Package[],
): { variables: NodeJS.ProcessEnv; isSelfContained(): boolean } {
  // Windows starts a program without looking at what stands before it on the path, so nothing can be vouched for.
  if (IS_WINDOWS) return { variables: {}, isSelfContained: () => false };
  const folder = mkdtempSync(join(tmpdir(), 'watch-'));
  const [bin, notes, stub, hook] = ['bin', 'notes', 'note-and-run', 'preload.cjs'].map((name) =>
    join(folder, name),
  ) as [string, string, string, string];
  writeFileSync(stub, noteAndRun(notes), { mode: 0o755 });
  writeFileSync(hook, preload(notes));
  mkdirSync(bin);
  const folders = PATH.split(delimiter).filter((dir) => dir !== managerBin && existsSync(dir));
  for (const name of new Set(folders.flatMap((dir) => readdirSync(dir))))
    if (!PLAIN.has(name)) symlinkSync(stub, join(bin, name));

  const all = packages.map(({ manifest }) => manifest.scripts ?? {});
  const reached = reachedFrom(
    [...BUILD_SCRIPTS, ...INSTALL_SCRIPTS, ...PREPARE_SCRIPTS, ...PACK_SCRIPTS, ...all.flatMap(preparationsIn)],
    all,
  );
  const text = all.flatMap((scripts) => [...reached].map((name) => scripts[name] ?? '')).join('\n');
  return {
    variables: {
      PATH: [bin, PATH].join(delimiter),
      PERFBOT_UNWATCHED_PATH: PATH,
      NODE_OPTIONS: `--require ${JSON.stringify(hook)} ${NODE_OPTIONS}`,
    },
    isSelfContained() {
      const unseen = [FETCHES, /(?<=^|[\s;&|(])(\/(?!dev\/)|~\/|\$HOME\b)\S*/m].flatMap(
        (pattern) => pattern.exec(text)?.[0] ?? [],
      );
      const used = [...new Set([...textOf(notes).split('\n').filter(Boolean), ...unseen])];
      if (used.length > 0) console.log(`Beside Node and the installed packages, the build used: ${used.join(', ')}`);
      return used.length === 0;
    },
  };
}
