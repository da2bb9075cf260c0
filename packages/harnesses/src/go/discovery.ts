import { sourcesWith, suitesOf, within } from '../common/command-suite.js';
import type { FindSuites } from '../language.js';

const FLAGS = '-test.run=NONE -test.bench=. -test.benchtime=100ms -test.benchmem';

export const suggest: FindSuites = async (files) => {
  const modules = await sourcesWith(files, /(^|\/)go\.mod$/, /^module\s/m);
  if (modules.length === 0) return [];
  const sources = await sourcesWith(files, /_test\.go$/, /^func Benchmark\w*\(\w+ \*testing\.B\)/m);
  const minors = modules.flatMap(({ text }) =>
    [...text.matchAll(/^(?:go |toolchain go)1\.(\d+)/gm)].map(([, minor]) => Number(minor)),
  );
  const parts = [...new Set(sources.map(({ folder }) => folder))].map((folder) => ({
    name: folder,
    build: [within(folder, 'GOPATH="$HOME/go" go test -c -o perfbot.test')],
    files: sources.filter((source) => source.folder === folder).map(({ path }) => path),
    benchmark: { run: within(folder, `./perfbot.test ${FLAGS}`), format: 'go' },
  }));
  return suitesOf('go', minors.length > 0 ? `golang:1.${Math.max(...minors)}` : 'golang:1', parts);
};
