import assert from 'node:assert/strict';

/** Runs those that the arguments name, or all. Each gets a function that takes what must be undone after it. */
export async function runParts(parts) {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
  let failed = 0;
  for (const name of names) {
    assert.ok(name in parts, `There is no part ${name}. The parts are ${Object.keys(parts).join(', ')}.`);
    const start = performance.now();
    const deferred = [];
    console.log(`\n== ${name}`);
    try {
      await parts[name]((undo) => deferred.unshift(undo));
      console.log(`Passed, in ${((performance.now() - start) / 1000).toFixed(0)} s`);
    } catch (error) {
      console.log(error);
      failed++;
    }
    for (const undo of deferred) await undo();
  }
  console.log(`\n${names.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}
