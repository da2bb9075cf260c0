// Each package's build step: strips the types from src/ into dist/. `npm run typecheck` checks them.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const entryPoints = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts') && !/\.(test|d)\.ts$/.test(file))
  .map((file) => join('src', file));

rmSync('dist', { recursive: true, force: true });
await build({ entryPoints, outdir: 'dist', outbase: 'src', format: 'esm', target: 'node20', logLevel: 'warning' });
