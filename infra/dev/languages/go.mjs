import { join } from 'node:path';
import { fromConda } from '../conda.mjs';
import { capture } from '../shell.mjs';

const GO = 'packages/harnesses/src/go';

export const packages = { go: 'golang-go' };

/** The distribution's is too old for b.Loop. */
export const provide = () => ({ PERFBOT_TEST_NEW_GO: join(fromConda('go', ['go=1.26']), 'bin') });

/** The runner is part of package testing, and vet reads no overlay. So it gets a copy, beside an outline of that package. */
const VET_RUNNER = `dir=$(mktemp -d); trap 'rm -r "$dir"' EXIT; cp "$1"/* "$2"/* "$dir"; cd "$dir"; go vet -tags=go1.20,go1.24 .`;

export function lint() {
  capture(['go', 'version']);
  return [
    ['sh', '-c', '! gofmt -l -s "$@" 2>&1 | grep .', 'gofmt', ...capture(['git', 'ls-files', '*.go']).split('\n')],
    ['sh', '-c', 'cd "$1" && go vet .', 'vet', `${GO}/builder`],
    ['sh', '-ec', VET_RUNNER, 'vet', `${GO}/runner`, 'test/go/outline'],
  ];
}
