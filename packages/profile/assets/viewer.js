// Draws a flame graph. It must work with an opaque origin, so it uses no storage, history or network.
const ROW_PIXELS = 22;
const NARROWEST_SHARE = 0.001;

const byId = (id) => document.getElementById(id);
const [graph, search, reset] = ['graph', 'search', 'reset'].map(byId);
const data = JSON.parse(byId('data').textContent);
const isDifferential = data.labels.length === 2;
const changed = new Set(data.changed);

const calls = data.calls.map(([, frame, ...own]) => ({
  ...data.frames[frame],
  own,
  total: [...own],
  // The longer side's, so that what the head no longer calls can still be seen.
  width: Math.max(...own),
  change: changed.has(frame) ? own[1] - own[0] : 0,
  callees: [],
}));
for (const [index, call] of calls.entries()) {
  call.caller = calls[data.calls[index][0]];
  call.caller?.callees.push(call);
}
for (const { caller, width, total } of calls.slice(1).reverse()) {
  caller.width += width;
  caller.total = caller.total.map((ns, side) => ns + total[side]);
}
const [root] = calls;
const largestChange = calls.reduce((most, { change }) => Math.max(most, Math.abs(change)), 0);
/** The calls that are drawn, with their elements. */
const drawn = new Map();
let [zoomed, current] = [root, root];

function duration(ns) {
  const units = [
    [1e9, 's'],
    [1e6, 'ms'],
    [1e3, 'µs'],
  ];
  const [size, unit] = units.find(([least]) => ns >= least) ?? [1, 'ns'];
  return `${Number((ns / size).toPrecision(3))}\u00a0${unit}`;
}

const signed = (ns) => `${ns < 0 ? '−' : '+'}${duration(Math.abs(ns))}`;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function amounts([first, second]) {
  if (isDifferential) return `${duration(first)} → ${duration(second)} (${signed(second - first)})`;
  return `${duration(first)} (${percent(first / root.total[0])})`;
}

function describe({ name, file, own, total }) {
  const ofItself = own.some(Boolean) ? `Own time ${amounts(own)}` : 'No time of its own';
  return `${name}${file ? ` · ${file}` : ''}\n${ofItself} · with callees ${amounts(total)}`;
}

function paint(element, { name, change }) {
  if (change !== 0) {
    element.classList.add(change > 0 ? 'slower' : 'faster');
    element.style.setProperty('--strength', percent(0.25 + (0.75 * Math.abs(change)) / largestChange));
  } else if (!isDifferential) {
    element.classList.add('warm');
    element.style.setProperty('--hue', 8 + [...name].reduce((hash, one) => (hash * 31 + one.codePointAt(0)) % 43, 0));
  }
}

function place(call, depth, left, share) {
  const element = document.createElement('div');
  element.className = 'call';
  // A namespace would fill the box and push out the name.
  const label = call.name.replace(/^(\w+\.)+(?=[^.]+\.+[^.]+$)/, '');
  element.textContent = call.change === 0 ? label : `${label} ${signed(call.change)}`;
  element.title = describe(call);
  element.tabIndex = -1;
  element.setAttribute('role', 'treeitem');
  element.setAttribute('aria-level', depth + 1);
  Object.assign(element.style, { top: `${depth * ROW_PIXELS}px`, left: `${100 * left}%`, width: `${100 * share}%` });
  paint(element, call);
  element.onclick = () => zoom(call);
  element.onfocus = element.onpointermove = () => showDetails(call);
  drawn.set(call, { element, depth });
  graph.append(element);
  return element;
}

function placeWithCallees(call, depth, left) {
  if (call.width < NARROWEST_SHARE * zoomed.width) return;
  place(call, depth, left, call.width / zoomed.width);
  for (const callee of call.callees) {
    placeWithCallees(callee, depth + 1, left);
    left += callee.width / zoomed.width;
  }
}

function draw() {
  drawn.clear();
  graph.replaceChildren();
  const callers = [];
  for (let call = zoomed.caller; call; call = call.caller) callers.unshift(call);
  for (const [depth, call] of callers.entries()) place(call, depth, 0, 1).classList.add('caller');
  placeWithCallees(zoomed, callers.length, 0);
  const deepest = [...drawn.values()].reduce((most, { depth }) => Math.max(most, depth), 0);
  graph.style.height = `${(deepest + 1) * ROW_PIXELS}px`;
  reset.disabled = zoomed === root;
  highlight();
}

function showDetails(call) {
  byId('details').textContent = describe(call);
}

/** One call at a time is a stop for the Tab key. */
function select(call) {
  drawn.get(current)?.element.setAttribute('tabindex', -1);
  current = call;
  drawn.get(call).element.tabIndex = 0;
  showDetails(call);
  return drawn.get(call).element;
}

function zoom(call) {
  zoomed = call;
  draw();
  select(call).focus();
}

function matches(call) {
  const wanted = search.value.trim().toLowerCase();
  return wanted !== '' && call !== root && `${call.name} ${call.file}`.toLowerCase().includes(wanted);
}

/** Those under another match are left out, so that no time counts twice. */
const outermostMatches = (call) => (matches(call) ? [call] : call.callees.flatMap(outermostMatches));

function highlight() {
  const isSearching = search.value.trim() !== '';
  graph.classList.toggle('searching', isSearching);
  for (const [call, { element }] of drawn) element.classList.toggle('match', matches(call));
  const found = outermostMatches(root);
  const totals = data.labels.map((_, side) => found.reduce((sum, { total }) => sum + total[side], 0));
  byId('matches').value = found.length > 0 ? `Matches take ${amounts(totals)}` : isSearching ? 'No match' : '';
}

const widestOf = (some) => some.reduce((best, call) => (call.width > (best?.width ?? 0) ? call : best), undefined);

function beside(step) {
  const row = [...drawn.keys()].filter((call) => drawn.get(call).depth === drawn.get(current).depth);
  return row[row.indexOf(current) + step];
}

const MOVES = {
  ArrowUp: () => current.caller,
  ArrowDown: () => widestOf(current.callees.filter((call) => drawn.has(call))),
  ArrowLeft: () => beside(-1),
  ArrowRight: () => beside(1),
  Home: () => zoomed,
};

graph.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === 'Enter' || event.key === ' ') zoom(current);
  else if (event.key in MOVES) select(MOVES[event.key]() ?? current).focus();
  else return;
  event.preventDefault();
};
document.onkeydown = (event) => {
  if (event.key === 'Escape') {
    search.value = '';
    zoom(root);
  } else if (event.key === '/' && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
};
search.oninput = highlight;
search.onkeydown = ({ key }) => {
  const widest = key === 'Enter' && widestOf(outermostMatches(root));
  if (widest) zoom(widest);
};
reset.onclick = () => zoom(root);

document.title = `${data.benchmark} · ${data.labels.join(' → ')}`;
document.querySelector('h1').textContent = document.title;
byId('summary').textContent = isDifferential
  ? `${amounts(root.total)} for one operation. Colour shows the change in a function's own time.`
  : `${duration(root.total[0])} for one operation. Callees lie below their callers.`;
byId('legend').hidden = !isDifferential;
draw();
select(root);
