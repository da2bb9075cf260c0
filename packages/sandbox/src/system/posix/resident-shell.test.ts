import { spawn } from 'node:child_process';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { isUnix } from '../../../../../test/support/system.js';
import { ResidentShell } from './resident-shell.js';

/** A real shell, whose streams arrive in pieces of `step` bytes. */
function startShell(step = 7) {
  const shell = new ResidentShell();
  const child = spawn(shell.command[0], shell.command.slice(1), { detached: true });
  onTestFinished(() => void child.stdin.end());
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (bytes) => {
      for (let at = 0; at < bytes.length; at += step) shell.receive(stream, bytes.subarray(at, at + step));
    });
  }
  return async (command, { env = {}, input = '' } = {}) => {
    const [channel, output] = [[], []];
    const { request, status } = shell.run(command, {
      env,
      onChannel: (bytes) => channel.push(bytes),
      onOutput: (bytes) => output.push(bytes),
    });
    child.stdin.write(request + input);
    return { status: await status, channel: String(Buffer.concat(channel)), output: String(Buffer.concat(output)) };
  };
}

test.runIf(isUnix)('arguments and variables reach the program as the text that they are', async () => {
  const run = startShell();
  const text = fc.string({ unit: fc.constantFrom(...'\n\r\t\\ \'"`$(){}*?!+=%;&|<>#~aé😀\x01'), maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(text, fc.array(text, { maxLength: 4 }), async (value, words) => {
      const ended = await run(['sh', '-c', 'printf "%s\\0" "$VALUE" "$@" >&4', 'sh', ...words], {
        env: { VALUE: value },
      });
      expect(ended).toEqual({ status: 0, channel: `${[value, ...words].join('\0')}\0`, output: '' });
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.runIf(isUnix).each([1, 64])(
  'programs keep their streams, input and status to themselves, in pieces of %i',
  async (step) => {
    const run = startShell(step);
    const script = 'read -r line <&3; echo "got $line" >&4; printf out; printf "err\\001" >&2; exit $0';
    expect(await run(['sh', '-c', script, '137'], { input: 'one\nunread\ncut o' })).toEqual({
      status: 137,
      channel: 'got one\n',
      output: 'outerr\x01',
    });
    expect(await run(['sh', '-c', script, '0'], { input: 'two\n' })).toMatchObject({ status: 0, channel: 'got two\n' });
    expect((await run(['no-such-program'])).status).toBe(127);
  },
);

test.runIf(isUnix)('what a program leaves running is ended, and the next one can still be', async () => {
  const run = startShell();
  const { channel: pid } = await run(['sh', '-c', 'sleep 600 & printf $! >&4']);
  const stateOf = async () => (await run(['ps', '-o', 'stat=', '-p', pid])).output;
  await expect.poll(stateOf, { timeout: 10_000 }).not.toMatch(/^[RSD]/);
  expect((await run(['sh', '-c', 'kill $$; exit 0'])).status).toBe(143);
});
