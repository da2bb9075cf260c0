import type { Model } from '../model/model.js';
import type { Account } from '../model/records.js';
import { Refusal } from '../refusal.js';
import { html } from './html.js';
import { layout } from './layout.js';

/** The App's callback, if the request is one that GitHub would put to a person. */
function callbackFor({ userGrants }: Model, query: URLSearchParams): URL {
  const { clientId, callbackUrl } = userGrants;
  if (query.get('client_id') !== clientId) throw new Refusal(404, 'No App has this client_id.');
  if (callbackUrl === null || (query.get('redirect_uri') ?? callbackUrl) !== callbackUrl) {
    throw new Refusal(400, 'The redirect_uri is not associated with this application.');
  }
  if (query.has('code_challenge') && query.get('code_challenge_method') !== 'S256') {
    throw new Refusal(400, 'The code_challenge_method must be S256.');
  }
  return new URL(callbackUrl);
}

/** Where GitHub would ask for a password, the playground asks who the visitor wants to be. */
export function authorizePage(model: Model, query: URLSearchParams): string {
  callbackFor(model, query);
  const people = [...model.accounts.values()].filter(({ type }) => type === 'User');
  const title = `Authorize ${model.app.slug}`;
  return layout(
    title,
    null,
    html`<h1>${title}</h1>
      <p class="muted">It will learn who you are, and which of its repositories you can read.</p>
      <form method="post" action="/login/oauth/authorize?${String(query)}">
        ${people.map(({ login }) => html`<p><button name="as" value="${login}">Continue as ${login}</button></p>`)}
        <p><button>Cancel</button></p>
      </form>`,
  );
}

/** Where the browser goes next. No login means that the person declined. */
export function authorize(model: Model, query: URLSearchParams, login: string | null): string {
  const callback = callbackFor(model, query);
  if (login === null) callback.searchParams.set('error', 'access_denied');
  else {
    const person = model.person(login);
    if (!mayAuthorize(model, person)) throw new Refusal(404, "This App is private to its owner's members.");
    const consent = { person, challenge: query.get('code_challenge') };
    callback.searchParams.set('code', model.userGrants.issueCode(consent));
  }
  const state = query.get('state');
  if (state !== null) callback.searchParams.set('state', state);
  return callback.href;
}

function mayAuthorize(model: Model, person: Account): boolean {
  if (model.app.privateTo === null) return true;
  const owner = model.account(model.app.privateTo);
  return owner === person || [...(owner?.teams.values() ?? [])].some(({ members }) => members.get(person) === 'active');
}
