// The pages work without this script. It keeps them current, and posts comments without leaving the page.

const liveParts = (page) => [...page.querySelectorAll('[data-live] > [id]')];
const parse = (markup) => new DOMParser().parseFromString(markup, 'text/html');

/** Each part as the server last sent it. The part on screen may differ, by a fold that the reader has opened. */
const lastSent = new Map(liveParts(document).map((part) => [part.id, part.outerHTML]));

function update(page) {
  for (const part of liveParts(document)) {
    if (!page.getElementById(part.id)) part.remove();
  }
  for (const part of liveParts(page)) {
    const shown = document.getElementById(part.id);
    if (shown && lastSent.get(part.id) === part.outerHTML) continue;
    lastSent.set(part.id, part.outerHTML);
    const fresh = document.importNode(part, true);
    if (shown) replace(shown, fresh);
    else document.getElementById(part.parentElement.id).append(fresh);
  }
}

/** Keeps the reader's open folds and keyboard focus, where the new part has the same ones. */
function replace(shown, fresh) {
  const counterpart = (element) => {
    const [before, after] = [shown, fresh].map((part) => [...part.querySelectorAll(element.tagName)]);
    return before.length === after.length ? after[before.indexOf(element)] : undefined;
  };
  for (const fold of shown.querySelectorAll('details')) counterpart(fold)?.toggleAttribute('open', fold.open);
  const focused = counterpart(document.activeElement);
  shown.replaceWith(fresh);
  focused?.focus({ preventScroll: true });
}

let refreshing = false;
let stale = false;

async function refresh() {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  try {
    while (stale) {
      stale = false;
      const response = await fetch(location.pathname.replace(/(\/\d+)\/comments$/, '$1'));
      if (response.ok) update(parse(await response.text()));
    }
  } catch {
    showOffline(true);
  } finally {
    refreshing = false;
  }
}

function showOffline(offline) {
  document.getElementById('offline').hidden = !offline;
}

// A browser allows a host only six connections, so a hidden tab gives its own up.
let changes;
function listenWhileVisible() {
  changes?.close();
  if (document.hidden) return;
  changes = new EventSource('/-/changes');
  changes.onerror = () => showOffline(true);
  changes.onmessage = () => {
    showOffline(false);
    refresh();
  };
}

async function postComment(form) {
  const button = form.querySelector('button');
  const problem = form.querySelector('#problem');
  if (button.ariaDisabled === 'true') return;
  button.ariaDisabled = 'true';
  try {
    const response = await fetch(form.action, { method: 'POST', body: new URLSearchParams(new FormData(form)) });
    problem.textContent = parse(await response.text()).getElementById('problem')?.textContent ?? response.statusText;
    if (response.ok) form.elements.body.value = '';
  } catch {
    problem.textContent = 'The playground did not answer. Is it still running?';
  } finally {
    button.ariaDisabled = null;
  }
}

if (document.querySelector('[data-live]')) {
  document.addEventListener('visibilitychange', listenWhileVisible);
  listenWhileVisible();
}

const form = document.getElementById('comment-box');
form?.addEventListener('submit', (event) => {
  event.preventDefault();
  postComment(form);
});
form?.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
