import { existsSync } from 'node:fs';

const built = new URL('../dist/main.js', import.meta.url);
if (existsSync(built)) await import(built.href);
else {
  console.log("::error::This commit of perfbot holds only its source. Use a release's tag or commit.");
  process.exitCode = 1;
}
