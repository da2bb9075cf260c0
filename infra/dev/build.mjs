// `npm run build`. cmd.exe, which runs npm's scripts on Windows, can't set a variable for one command.
import { createRequire } from 'node:module';

process.env.TURBO_TELEMETRY_DISABLED = '1';
process.argv.splice(2, 0, 'run', 'build', '--output-logs=errors-only');
createRequire(import.meta.url)('turbo/bin/turbo');
