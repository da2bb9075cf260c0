// Compiles one module that a script reaches by a computed name: PATH FORMAT OUTPUT.
import { copyFileSync, renameSync } from 'node:fs';
import { describeFailure, loadEsbuild } from '../esbuild.js';
import { bundle, extensionOf, type Recipe, stemOf } from './bundle.js';
import { addToGraph, type Graph } from './module-graph.js';
import { withoutPlaces } from './place.js';
import { whatToBundle } from './what-to-bundle.js';

const [path, format, output] = process.argv.slice(2) as [string, Recipe['format'], string];
const esbuild = await loadEsbuild();
const graph: Graph = new Map();
try {
  await addToGraph(esbuild, graph, [path]);
  await bundle(esbuild, { dialect: 'script', format, graph, bundled: whatToBundle(graph, false) }, [path]);
  // Another launch must never find half of it.
  copyFileSync(stemOf(path) + extensionOf(format), `${output}.${process.pid}`);
  renameSync(`${output}.${process.pid}`, output);
} catch (error) {
  console.error(withoutPlaces(await describeFailure(esbuild, error)));
  process.exitCode = 1;
}
