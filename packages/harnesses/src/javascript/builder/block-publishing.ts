// A script's text doesn't show what its programs go on to run. These stand before the real ones on the path.
import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const PUBLISHING = 'publish|unpublish|dist-tag|deprecate';
const REFUSED = { git: 'push|tag', npm: PUBLISHING, pnpm: PUBLISHING, bun: 'publish', yarn: `${PUBLISHING}|tag` };

/** The first word that is no option, nor an option's value, is the subcommand. */
const guard = (program: string, refused: string): string => `#!/bin/sh
value=
for word do
  if [ -n "$value" ]; then value=; continue; fi
  case $word in
    ${refused}) echo "perfbot left out: ${program} $*" >&2; exit 0 ;;
    -[cCwF]|--git-dir|--prefix|--cwd|--dir|--filter|--workspace|--registry|--tag|--access|workspace) value=next ;;
    -*|npm|workspaces|foreach) ;;
    *) break ;;
  esac
done
exec "$(PATH=$PERFBOT_UNGUARDED_PATH; command -v ${program} || echo ${program}-is-not-installed)" "$@"
`;

/** With these variables, git and the package managers neither publish, push nor tag. */
export function blockPublishing({ PATH = '' }: NodeJS.ProcessEnv, managers: string[]): NodeJS.ProcessEnv {
  const folder = join(tmpdir(), 'guards');
  mkdirSync(folder, { recursive: true });
  for (const [program, refused] of Object.entries(REFUSED)) {
    if (['git', 'npm', ...managers].includes(program))
      writeFileSync(join(folder, program), guard(program, refused), { mode: 0o755 });
  }
  return { PATH: [folder, PATH].join(delimiter), PERFBOT_UNGUARDED_PATH: PATH };
}
