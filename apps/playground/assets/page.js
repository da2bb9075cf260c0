// The pages work without this script. It keeps them current, sends forms without leaving the page, and keeps a draft.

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

/** Keeps the reader's open folds, scroll positions and keyboard focus, where the new part has the same elements. */
function replace(shown, fresh) {
  const within = (part, selector) => [part, ...part.querySelectorAll(selector)].filter((one) => one.matches(selector));
  const counterpart = (element) => {
    const [before, after] = [shown, fresh].map((part) => within(part, element.tagName));
    return before.length === after.length ? after[before.indexOf(element)] : undefined;
  };
  for (const fold of within(shown, 'details')) counterpart(fold)?.toggleAttribute('open', fold.open);
  const focused = counterpart(document.activeElement);
  const scrolled = within(shown, '*')
    .filter(({ scrollLeft, scrollTop }) => scrollLeft || scrollTop)
    .map((element) => [counterpart(element), element.scrollLeft, element.scrollTop]);
  shown.replaceWith(fresh);
  for (const [element, left, top] of scrolled) element?.scrollTo(left, top);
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

/** Gives why it was refused, or an empty text. Null while the last press is still on its way. */
async function send(form, button) {
  if (button.ariaDisabled === 'true') return null;
  button.ariaDisabled = 'true';
  try {
    const body = new URLSearchParams(new FormData(form, button));
    const response = await fetch(form.action, { method: 'POST', body });
    if (response.ok) return '';
    return parse(await response.text()).getElementById('problem')?.textContent ?? response.statusText;
  } catch {
    return 'The playground did not answer. Is it still running?';
  } finally {
    button.ariaDisabled = null;
  }
}

if (document.querySelector('[data-live]')) {
  document.addEventListener('visibilitychange', listenWhileVisible);
  listenWhileVisible();
}

const commentBox = document.getElementById('comment-box');

// A draft outlasts a reload, and a visit to another page.
const draftKey = `draft ${commentBox?.action}`;
function saveDraft() {
  sessionStorage.setItem(draftKey, JSON.stringify(Object.fromEntries(new FormData(commentBox))));
}
for (const [name, value] of Object.entries(JSON.parse(sessionStorage.getItem(draftKey) ?? '{}'))) {
  commentBox.elements[name].value = value;
}
commentBox?.addEventListener('input', saveDraft);
commentBox?.addEventListener('keydown', (event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) commentBox.requestSubmit();
});

document.addEventListener('submit', async (event) => {
  const form = event.target;
  if (form !== commentBox && !form.closest('[data-live]')) return;
  event.preventDefault();
  const typed = form.elements.body?.value;
  const problem = await send(form, event.submitter ?? form.querySelector('button'));
  if (problem === null) return;
  form.querySelector('.problem').textContent = problem;
  if (problem) return;
  // As without this script, a reload comes back to the checks.
  if (form !== commentBox) return history.replaceState(null, '', '#checks');
  // What has been typed since stays.
  const { body } = form.elements;
  if (body.value.startsWith(typed)) body.value = body.value.slice(typed.length);
  saveDraft();
});
