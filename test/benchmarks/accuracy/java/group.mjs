// It needs PERFBOT_TEST_JMH: a folder with jmh-core, jmh-generator-annprocess and their dependencies.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean } from '@perfbot/stats';
import { inProject } from '../../repository.mjs';
import { summaryOf, welch } from '../welch.mjs';

const jars = process.env.PERFBOT_TEST_JMH;
const here = (file) => readFileSync(inProject(`test/benchmarks/accuracy/java/${file}`));
const FILE = 'subject/Kinds.java';
const KINDS = ['tiny', 'arithmetic', 'strings', 'allocation', 'maps', 'parsing', 'sorting', 'memory'];
/** JMH's defaults take over eight minutes for one benchmark. These are those of its own samples, with three forks. */
const SETTINGS = '-bm avgt -tu ns -f 3 -wi 5 -w 1s -i 5 -r 1s -rf json -rff result.json'.split(' ');

const BUILD = `mkdir out
javac -cp '${jars}/*' -processor org.openjdk.jmh.generators.BenchmarkProcessor -d out subject/*.java
cd out && for one in '${jars}'/*.jar; do jar xf "$one"; done && jar cMf ../benchmarks.jar .`;

/** JMH has no comparison, so the times of its iterations get Welch's interval. */
function stock({ machine, checkouts, names }) {
  for (const cwd of checkouts)
    if (!existsSync(join(cwd, 'benchmarks.jar'))) execFileSync('sh', ['-ec', BUILD], { cwd });
  return names.map((name) => {
    const started = performance.now();
    const [base, head] = checkouts.map((cwd) => {
      const java = ['java', '-XX:+UseG1GC', '-cp', 'benchmarks.jar', 'org.openjdk.jmh.Main'];
      execFileSync('taskset', ['--cpu-list', machine.cores.join(), ...java, `${name.split(' > ')[1]}$`, ...SETTINGS], {
        cwd,
      });
      return JSON.parse(readFileSync(join(cwd, 'result.json')))[0].primaryMetric.rawData.flat();
    });
    return {
      name,
      ...welch(summaryOf(base), summaryOf(head)),
      base: mean(base),
      seconds: (performance.now() - started) / 1000,
    };
  });
}

export const java = jars && {
  inProcesses: true,
  names: KINDS.map((kind) => `${FILE} > Kinds.${kind}`),
  filesFor: (units) => ({
    '.github/perfbot.yml': JSON.stringify({ suites: { kinds: { build: BUILD, benchmarks: [{ jmh: FILE }] } } }),
    [FILE]: here('Kinds.java'),
    'subject/Work.java': here('Work.java'),
    'subject/Units.java': `package subject; class Units { static int count = ${units}; }`,
  }),
  argumentsFor: (names) => names.flatMap((name) => ['--filter', name]),
  peers: { JMH: stock },
};
