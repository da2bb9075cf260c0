// The build step of apps/web: one script, one stylesheet and the icon, with nothing left to fetch from elsewhere.
import { build } from 'esbuild';

await build({
  entryPoints: ['src/app.tsx', 'src/icon.svg'],
  outdir: 'dist',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome111', 'firefox115', 'safari16.4'],
  conditions: ['perfbot-source'],
  loader: { '.svg': 'copy' },
  logLevel: 'warning',
});
