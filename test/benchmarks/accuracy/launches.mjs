// Runs inside the container, so that the engine's own delays are not held against a peer:
//   node launches.mjs ROUNDS COMMANDS_AS_JSON
// It launches the commands in turn, and prints how long each launch took and what it printed.
import { execFileSync } from 'node:child_process';

const commands = JSON.parse(process.argv[3]);
const launches = commands.map(() => []);
for (let round = 0; round < Number(process.argv[2]); round++) {
  for (const [index, [program, ...args]] of commands.entries()) {
    const start = performance.now();
    const printed = execFileSync(program, args, { encoding: 'utf8' });
    launches[index].push({ seconds: (performance.now() - start) / 1000, printed });
  }
}
console.log(JSON.stringify(launches));
