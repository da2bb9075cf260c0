// `npm start`: from a fresh clone to the playground.
import { installAndBuild } from './install.mjs';

installAndBuild();
// npm runs scripts at the root, but `--repo DIR` is meant from where the user stands.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'playground');
await import('../../apps/cli/bin/perfbot.js');
