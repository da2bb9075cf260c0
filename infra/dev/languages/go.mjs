import { join } from 'node:path';
import { fromConda } from '../conda.mjs';
import { capture } from '../shell.mjs';

const GO = 'packages/harnesses/src/go';

export const packages = { go: 'golang-go' };

/** The distribution's is too old for b.Loop. */
export const provide = () => ({ PERFBOT_TEST_NEW_GO: join(fromConda('go', ['go=1.26']), 'bin') });

/** The runner is part of package testing, so its types are checked where the tests compile it. */
export function lint() {
  capture(['go', 'version']);
  return [
    ['sh', '-c', '! gofmt -l -s "$@" 2>&1 | grep .', 'gofmt', ...capture(['git', 'ls-files', '*.go']).split('\n')],
    ['sh', '-c', 'cd "$1" && go vet .', 'vet', `${GO}/builder`],
  ];
}
