// `node test/systems/sample.mjs [PART...]`: runs the built `perfbot run` in plain processes, on any system, and checks what
// it says. The project's workflow does so on all three, and `infra/dev/wine/main.mjs` under Wine.
import assert from 'node:assert/strict';
import { PARTS } from './parts.mjs';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
let failed = 0;
for (const name of names) {
  assert.ok(name in PARTS, `There is no part ${name}. The parts are ${Object.keys(PARTS).join(', ')}.`);
  const start = performance.now();
  console.log(`\n== ${name}`);
  try {
    await PARTS[name]();
    console.log(`Passed, in ${((performance.now() - start) / 1000).toFixed(0)} s`);
  } catch (error) {
    console.log(error);
    failed++;
  }
}
console.log(`\n${names.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
