// A script's text doesn't show what its programs go on to run. These stand before the real ones on the path.

import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, IS_WINDOWS, join, nativePath } from '../../runner/system/paths.js';
import { findOnWindows } from './programs.js';

const PUBLISHING = 'publish|unpublish|dist-tag|deprecate';
const REFUSED = { git: 'push|tag', npm: PUBLISHING, pnpm: PUBLISHING, bun: 'publish', yarn: `${PUBLISHING}|tag` };

const TAKE_VALUES = '-[cCwF]|--git-dir|--prefix|--cwd|--dir|--filter|--workspace|--registry|--tag|--access|workspace';
const PASSED_OVER = 'npm|workspaces|foreach';

/** The first word that is no option, nor an option's value, is the subcommand. */
const guard = (program: string, refused: string): string => `#!/bin/sh
value=
for word do
  if [ -n "$value" ]; then value=; continue; fi
  case $word in
    ${refused}) echo "perfbot left out: ${program} $*" >&2; exit 0 ;;
    ${TAKE_VALUES}) value=next ;;
    -*|${PASSED_OVER}) ;;
    *) break ;;
  esac
done
exec "$(PATH=$PERFBOT_UNGUARDED_PATH; command -v ${program} || echo ${program}-is-not-installed)" "$@"
`;

/** The same for cmd.exe, which runs a package's scripts on Windows. Its status says whether the call is refused. */
const REFUSES = `const [program, ...words] = process.argv.slice(2);
const isSkipped = (word, index) => /^(-.*|${PASSED_OVER}|workspace)$/.test(word) || /^(${TAKE_VALUES})$/.test(words[index - 1]);
const refused = ${JSON.stringify(REFUSED)}[program].split('|');
if (refused.includes(words.find((word, index) => !isSkipped(word, index)))) {
  console.error('perfbot left out:', program, ...words);
  process.exitCode = 1;
}
`;

const batchGuard = (program: string): string =>
  [`@node "%~dp0refuses.cjs" ${program} %*`, '@if errorlevel 1 exit /b 0', `@"%PERFBOT_REAL_${program}%" %*`, ''].join(
    '\r\n',
  );

/** With these variables, git and the package managers neither publish, push nor tag. */
export function blockPublishing({ PATH = '' }: NodeJS.ProcessEnv, managers: string[]): NodeJS.ProcessEnv {
  const folder = nativePath(join(tmpdir(), 'guards'));
  const variables: NodeJS.ProcessEnv = { PATH: [folder, PATH].join(delimiter), PERFBOT_UNGUARDED_PATH: PATH };
  mkdirSync(folder, { recursive: true });
  if (IS_WINDOWS) writeFileSync(join(folder, 'refuses.cjs'), REFUSES);
  for (const [program, refused] of Object.entries(REFUSED)) {
    if (!['git', 'npm', ...managers].includes(program)) continue;
    writeFileSync(join(folder, program), guard(program, refused), { mode: 0o755 });
    const real = IS_WINDOWS && findOnWindows(program, { PATH });
    if (!real) continue;
    // In a variable, since cmd.exe would read the file's letters in an old code page.
    variables[`PERFBOT_REAL_${program}`] = real;
    writeFileSync(join(folder, `${program}.cmd`), batchGuard(program));
  }
  return variables;
}
