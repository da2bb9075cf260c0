// The two sides of a long command run at once, and are stopped in turn.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TIMER_FILES } from '@perfbot/harnesses';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { objectionToSigns } from '../../packages/timing/src/commands/turns/fitness.js';
import { repository, scratch } from '../pipeline/scene.js';
import { freePort } from '../support/processes.js';
import { hasEngine } from '../support/services.js';
import { runSuite } from './scene.js';
import { bothSides, work } from './turn-scene.js';

const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
const stateOf = (pid) => /\) (\S)/.exec(textOf(`/proc/${Number(pid)}/stat`))?.[1] ?? 'gone';
const sides = (base, head) => repository({ 'run.sh': base }, { 'run.sh': head });

describe.each(['process', 'docker'])('in the %s sandbox', (kind) => {
  const it = test.skipIf(kind === 'docker' && !hasEngine);

  it('only one side runs at a time, even in a session of its own, and both on one core', async () => {
    const launch = await bothSides(kind);
    // It keeps printing the time, in hundredths of a second.
    const worker = `open(my $up, "<", "/proc/uptime"); print <$up> =~ /(\\S+)/, " "; 1 for 1 .. 2e4`;
    const both = await launch({
      run: `nproc; setsid -w perl -e 'do { ${worker} } while (times)[0] + (times)[1] < 0.25'`,
    });
    const [base, head] = both.map(({ printed }) => printed.trim().split(/\s+/).map(Number));
    expect([base.shift(), head.shift()]).toEqual([1, 1]);
    expect(Math.max(base[0], head[0])).toBeLessThan(Math.min(base.at(-1), head.at(-1)));
    // They share only the moments at which a turn passes.
    const shared = new Set(base.filter((moment) => head.includes(moment)));
    expect(shared.size).toBeLessThanOrEqual(both[0].readings.count + both[1].readings.count + 1);
    for (const { time, wall, elapsed } of both) {
      expect(time).toBeGreaterThan(0.24e9);
      expect(time).toBeLessThan(0.45e9);
      expect(wall).toBeLessThan(elapsed);
    }
  });

  it('a wait leaves its sign, and so do children that nobody waits for', async () => {
    const launch = await bothSides(kind);
    const signsOf = async (base, head) =>
      (await launch({ run: `if [ $SIDE = base ]; then ${base}; else ${head}; fi` })).map((one) =>
        objectionToSigns([one]),
      );
    const disowning = `perl -e '$SIG{CHLD} = "IGNORE"; fork or exec("sleep", 0.6); 1 while (times)[0] < 0.06; wait'`;
    expect(await signsOf('sleep 0.6', work(0.1))).toEqual([expect.stringContaining('sleeps'), null]);
    const [{ readings }] = await launch({ run: `[ $SIDE = head ] || ${disowning}` });
    expect(readings.sums.disowns).toBeGreaterThan(0);
  });
});

test('a launch that is stopped while it reads the clock is seen to', async () => {
  const launch = await bothSides();
  const dir = scratch();
  const source =
    '#include <time.h>\nint main() { struct timespec t; while (clock() < 5e5) for (int n = 0; n < 1e5; n++) clock_gettime(1, &t); }';
  await launch({ run: `[ $SIDE = head ] || echo '${source}' | cc -xc -O -o ${dir}/spin -` }, { stages: [] });
  const [base] = await launch({ run: `[ $SIDE = head ] || ${dir}/spin` });
  expect(objectionToSigns([base])).toContain('clock');
});

test('a process that has just ended is not taken to read the clock', async () => {
  const [base] = await (await bothSides())({
    run: `[ $SIDE = head ] || perl -e 'fork ? select(undef, undef, undef, 0.02) : exec(q{perl -e "1 for 1 .. 3e5"}) for 1 .. 20; 1 while wait > 0'`,
  });
  expect(base.readings.sums.readsClock).toBe(0);
});

test('the work of an orphan counts', async () => {
  const launch = await bothSides();
  const [base] = await launch({ run: `[ $SIDE = head ] || { (${work(0.1)} &) | cat; sleep 0.2; }` });
  expect(base.cpu).toBeLessThan(0.05e9);
  expect(base.orphanCpu).toBeGreaterThan(0.09e9);
  expect(base.time).toBeGreaterThan(base.orphanCpu);
});

test('both sides end the reset and each step before either begins the next', async () => {
  const [launch, trace] = [await bothSides(), join(scratch(), 'trace')];
  const note = (word) => `echo ${word} >> ${trace}`;
  const steps = { a: `[ $SIDE = head ] || ${work(0.1)}; ${note('a')}`, b: note('b') };
  await launch({ reset: note('reset'), steps });
  expect(textOf(trace).trim().split('\n')).toEqual(['reset', 'reset', 'a', 'a', 'b', 'b']);
});

test("a launch's time limit counts only its own turns", async () => {
  const launch = await bothSides();
  await expect(launch({ run: 'sleep 2.2', timeout: 2 })).resolves.toHaveLength(2);
  await expect(launch({ run: 'sleep 60', timeout: 0.2 })).rejects.toThrow('time limit');
});

test('a process that is left running is an objection', async () => {
  await expect((await bothSides())({ run: 'sleep 60 &' })).rejects.toThrow('leaves a process running');
});

describe('plain processes', () => {
  const listen = (address) =>
    `perl -MSocket -e 'my ($family, $at) = (${address}); socket(S, $family, SOCK_STREAM, 0); bind(S, $at) or die; select(undef, undef, undef, 0.15)'`;

  test.each([
    ['a file', (dir) => `echo $SIDE > ${dir}/shared; sleep 0.15; [ $(cat ${dir}/shared) = $SIDE ]`],
    [
      'a file behind a link',
      (dir) => `ln -s ${dir} out; cd out; echo $SIDE > shared; sleep 0.15; [ $(cat shared) = $SIDE ]`,
    ],
    ['a lock', (dir) => `mkdir ${dir}/shared; sleep 0.15; rmdir ${dir}/shared`],
    ['a socket', (dir) => `${listen(`AF_UNIX, pack_sockaddr_un("${dir}/shared")`)}; rm ${dir}/shared`],
    ['a port', (_, port) => listen(`AF_INET, pack_sockaddr_in(${port}, INADDR_LOOPBACK)`)],
  ])('never share %s: one side is held until the other has ended', async (_, commandFor) => {
    const [launch, dir, port] = [await bothSides(), scratch(), await freePort()];
    const launching = launch({ run: `${commandFor(dir, port)}; touch ${dir}/$SIDE` }, { followsClaims: true });
    await expect(launching).rejects.toThrow(new RegExp(`^both sides use "(${dir}/shared|port ${port})"`));
    expect(['base', 'head'].filter((side) => existsSync(join(dir, side)))).toHaveLength(2);
  });

  test("don't share what a reset writes", async () => {
    const benchmark = { reset: `echo $SIDE > ${scratch()}/input`, run: 'true' };
    await expect((await bothSides())(benchmark, { followsClaims: true })).rejects.toThrow('both sides use');
  });

  test('may write their own files, and listen on any free port', async () => {
    const dir = scratch();
    const files = `mkdir -p ${dir}; echo | tee here $TMPDIR/there ${dir}/$SIDE /dev/null /dev/stderr`;
    const run = `${files}; ${listen('AF_INET, pack_sockaddr_in(0, INADDR_LOOPBACK)')}`;
    const [base] = await (await bothSides())({ run }, { followsClaims: true });
    expect(base.heldCalls).toBeGreaterThan(4);
  });

  test('leave nothing stopped after a cancel', async () => {
    const [cancel, dir] = [new AbortController(), scratch()];
    const launch = await bothSides('process', cancel.signal);
    const launching = launch({ run: `setsid -w sh -c 'echo $$ > ${dir}/$SIDE; exec sleep 60'` });
    const pidsOf = () => ['base', 'head'].map((side) => textOf(join(dir, side)));
    await vi.waitUntil(() => pidsOf().every(Boolean), 20_000);
    cancel.abort();
    await expect(launching).rejects.toThrow();
    await vi.waitFor(() => expect(pidsOf().map(stateOf).join()).toMatch(/^(gone|Z),(gone|Z)$/), 20_000);
  });

  test('leave nothing stopped when perfbot is killed', async () => {
    const dir = scratch();
    const words = [`O${dir}/out`, `E${dir}/out`, 'T1000000000', 'S', 'Asetsid', 'A-w', 'Ash', 'A-c'];
    const request = [...words, `Aecho $$ > ${dir}/pid; exec sleep 60`]
      .map((word) => word[0] + Buffer.from(word.slice(1)).toString('hex'))
      .join(' ');
    const backend = new URL('../../packages/sandbox/dist/process-backend.js', import.meta.url);
    const script = `const { createProcessBackend } = await import('${backend}');
      const sandbox = await createProcessBackend(process.env).open({ folders: { work: '${dir}' }, network: 'none' });
      const timer = await sandbox.spawn(['perl', '${TIMER_FILES['timer.pl']}'], { env: {}, onOutput() {}, onChannel() {} });
      timer.send('${request}\\n');`;
    const driver = spawn(process.execPath, ['--input-type=module', '-e', script], { stdio: 'inherit' });
    onTestFinished(() => void driver.kill('SIGKILL'));
    await vi.waitUntil(() => stateOf(textOf(join(dir, 'pid'))) === 'T', 30_000);
    driver.kill('SIGKILL');
    await vi.waitFor(() => expect(stateOf(textOf(join(dir, 'pid')))).toMatch(/gone|Z/), 20_000);
  });
});

describe('a job', () => {
  test("lets a command's long steps take turns, and still has its sizes and logs", async () => {
    const steps = { long: 'sh run.sh', short: 'sleep 0.05; echo 12345 > made' };
    const { rows, logs, log } = await runSuite(sides(`${work(0.51)}; echo old`, `${work(0.51)}; echo new`), {
      benchmarks: { name: 'a', steps, rounds: 2, metrics: { time: {}, made: { size: 'made' } }, logs: { out: null } },
    });
    expect(log).toContain('a/long: both sides run at once');
    expect(rows['a/long time']).toMatchObject({ tookTurns: true, pairs: 2, ratio: expect.closeTo(1, 0) });
    expect(rows['a/short time'].tookTurns).toBeUndefined();
    expect(rows['a/short time'].head).toBeGreaterThan(50e6);
    expect(rows['a made'].head).toBe(6);
    expect(logs).toMatchObject([{ added: 1, removed: 1 }]);
  });

  test.each([
    ['a side waits only in a later launch', 'sleep 0.5', 'it sleeps'],
    ['only the warm-up was long', 'true', 'a side works for under half a second'],
  ])('starts over when %s', async (_, second, reason) => {
    const script = (line) => `echo >> count; case $(wc -l < count) in 1) ${work(0.51)};; 2) ${line};; esac`;
    const { rows, log } = await runSuite(sides(script('true'), script(second)), {
      benchmarks: { name: 'a', run: 'sh run.sh', rounds: 2, metrics: { time: {} } },
    });
    expect(log.split('a: both sides run at once')[1]).toContain(`one after the other, since ${reason}`);
    expect(rows['a time']).toMatchObject({ pairs: 2, failure: null });
    expect(rows['a time'].tookTurns).toBeUndefined();
  });

  test('leaves a command that sleeps, or prints its own figures, to run by itself', async () => {
    const metrics = { time: {}, n: { pattern: 'n=(.)' } };
    const { rows, log } = await runSuite(sides('', ''), {
      benchmarks: [
        { name: 'sleeps', run: 'sleep 0.6', rounds: 2, metrics: { time: {} } },
        { name: 'prints', run: `[ -e warm ] || ${work(0.51)}; touch warm; echo n=1`, rounds: 2, metrics },
      ],
    });
    expect(log).toContain('sleeps: the sides run one after the other, since it sleeps');
    expect(log).not.toContain('at once');
    expect(rows['sleeps time'].head).toBeGreaterThan(0.45e9);
  });
});
