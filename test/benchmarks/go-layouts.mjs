// `node test/benchmarks/go-layouts.mjs [BUILDS]`: how far unrelated code shifts a small hot loop in Go, as `go test` links it
// and as perfbot does. Each head only adds a function of another size before the loop's.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { median } from '@perfbot/stats';
import { commit, perfbotRun, temporaryFolder } from './repository.mjs';

const BUILDS = Number(process.argv[2] ?? 6);
const ROUNDS = 21;

const filesFor = (statements) => ({
  'go.mod': 'module example.com/layout\n\ngo 1.19\n',
  'a.go': `package layout\n\nvar others [64]int\n\n//go:noinline
func unrelated() {\n${Array.from({ length: statements }, (_, index) => `others[${index}]++`).join('\n')}\n}

//go:noinline
func count(data []byte) (found int) { for _, one := range data { if one == ',' { found++; others[0] = found } }; return }\n`,
  'a_test.go': `package layout\n\nimport "testing"\n
func BenchmarkCount(b *testing.B) { unrelated(); data := make([]byte, 1000); for i := 0; i < b.N; i++ { count(data) } }\n`,
});

const [dir, executables] = [temporaryFolder(), temporaryFolder()];
const builds = Array.from({ length: BUILDS + 1 }, (_, index) => {
  const build = {
    revision: commit(dir, filesFor(1 + 5 * index)),
    executable: join(executables, String(index)),
    times: [],
  };
  execFileSync('go', ['test', '-c', '-o', build.executable], { cwd: dir });
  return build;
});
for (let round = 0; round < ROUNDS; round++) {
  for (const { executable, times } of builds) {
    const output = execFileSync(executable, ['-test.bench=.', '-test.benchtime=20000x'], { encoding: 'utf8' });
    times.push(Number(/([\d.]+) ns\/op/.exec(output)[1]));
  }
}

const [base, ...heads] = builds;
console.table(
  heads.map(({ revision, times }) => {
    const [{ ratio, verdict }] = perfbotRun(dir, [
      '--sandbox',
      'process',
      '--base',
      base.revision,
      '--head',
      revision,
    ]).rows;
    const stock = median(times.map((ns, round) => ns / base.times[round]));
    return { 'go test': stock.toFixed(3), perfbot: ratio.toFixed(3), verdict };
  }),
);
