import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Frame } from '@perfbot/contracts';
import { FrameTable } from './frame-table.js';
import { keyOf, meanStacks, type Recording } from './recording.js';

interface Side {
  label: string;
  recordings: Recording[];
}

interface Call {
  frame: Frame;
  /** One for each side. */
  ownNs: number[];
  callees: Map<string, Call>;
}

/** A call as the viewer reads it. Each follows its caller, of which it has the index. */
type Row = [caller: number, frame: number, ...ownNs: number[]];

export function flameGraph(benchmark: string, side: Side): string {
  return page(benchmark, [side], []);
}

/** Only the `changed` functions get a colour. */
export function differentialGraph(benchmark: string, base: Side, head: Side, changed: Frame[]): string {
  return page(benchmark, [base, head], changed);
}

function callTree(sides: Side[]): Call {
  const callOf = (frame: Frame): Call => ({ frame, ownNs: sides.map(() => 0), callees: new Map() });
  const root = callOf({ name: 'One operation', file: '' });
  for (const [side, { recordings }] of sides.entries()) {
    for (const { frames, ns } of meanStacks(recordings)) {
      let call = root;
      for (const frame of frames) {
        const callee = call.callees.get(keyOf(frame)) ?? callOf(frame);
        call.callees.set(keyOf(frame), callee);
        call = callee;
      }
      call.ownNs[side] = (call.ownNs[side] ?? 0) + ns;
    }
  }
  return root;
}

/** Callees go by name, so that a function lies in the same place in every graph. */
function rowsOf(root: Call, table: FrameTable): Row[] {
  const rows: Row[] = [];
  const add = ({ frame, ownNs, callees }: Call, caller: number): void => {
    const index = rows.push([caller, table.indexOf(frame), ...ownNs.map((ns) => Number(ns.toPrecision(5)))]) - 1;
    for (const [, callee] of [...callees].sort(([a], [b]) => (a < b ? -1 : 1))) add(callee, index);
  };
  add(root, -1);
  return rows;
}

const asset = (name: string): string => readFileSync(new URL(`../assets/${name}`, import.meta.url), 'utf8');
const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** All that a user wrote is in the data, of which the viewer makes only text. */
function page(benchmark: string, sides: Side[], changed: Frame[]): string {
  const table = new FrameTable();
  const calls = rowsOf(callTree(sides), table);
  const data = JSON.stringify({
    benchmark,
    labels: sides.map(({ label }) => label),
    changed: changed.map((frame) => table.indexOf(frame)),
    frames: table.frames,
    calls,
  }).replaceAll('<', '\\u003c');
  const [style, script] = [asset('viewer.css'), asset('viewer.js')];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${hashOf(style)}; script-src ${hashOf(script)}">
<title>Flame graph</title>
<style>${style}</style>
<header>
  <h1></h1>
  <p id="summary"></p>
  <div id="tools">
    <input id="search" type="search" placeholder="Search" aria-label="Search functions and files" spellcheck="false">
    <button id="reset" type="button">Reset zoom</button>
    <output id="matches" for="search"></output>
    <span id="legend" hidden><i class="slower"></i>slower <i class="faster"></i>faster <i></i>within noise</span>
  </div>
</header>
<main><noscript>This graph needs JavaScript.</noscript><div id="graph" role="tree" aria-label="Calls"></div></main>
<footer>
  <p id="details"></p>
  <p id="keys">Click or <kbd>Enter</kbd> zooms, <kbd>Esc</kbd> resets, arrows move, <kbd>/</kbd> searches.</p>
</footer>
<script id="data" type="application/json">${data}</script>
<script type="module">${script}</script>
</html>
`;
}
