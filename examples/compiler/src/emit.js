// Usage: emit.js TREES FOLDER. Writes code for a stack machine, and its constants.
import { readFileSync, writeFileSync } from 'node:fs';

const FOLDS_CONSTANTS = true;
const OPCODES = { constant: 0, x: 1, '+': 2, '*': 3 };
const code = [];
const constants = [];

function fold(tree) {
  if (!Array.isArray(tree)) return tree;
  const [operator, left, right] = [tree[0], fold(tree[1]), fold(tree[2])];
  if (typeof left !== 'number' || typeof right !== 'number') return [operator, left, right];
  return operator === '+' ? left + right : left * right;
}

function emit(tree) {
  if (Array.isArray(tree)) tree.slice(1).forEach(emit);
  if (typeof tree === 'number') constants.push(tree);
  code.push(typeof tree === 'number' ? OPCODES.constant : OPCODES[tree[0]]);
}

const [trees, folder] = process.argv.slice(2);
for (const tree of JSON.parse(readFileSync(trees, 'utf8'))) emit(FOLDS_CONSTANTS ? fold(tree) : tree);
writeFileSync(`${folder}/code.bin`, Uint8Array.from(code));
writeFileSync(`${folder}/constants.bin`, Float64Array.from(constants));
console.log(`Emitted ${code.length} instructions`);
