import { Refusal } from '../refusal.js';
import type { Account } from '../world/records.js';
import type { World } from '../world/world.js';
import { html } from './html.js';
import { layout } from './layout.js';

/** The App's callback, if the request is one that GitHub would put to a person. */
function callbackFor({ userGrants }: World, query: URLSearchParams): URL {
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
export function authorizePage(world: World, query: URLSearchParams): string {
  callbackFor(world, query);
  const people = [...world.accounts.values()].filter(({ type }) => type === 'User');
  const title = `Authorize ${world.app.slug}`;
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
export function authorize(world: World, query: URLSearchParams, login: string | null): string {
  const callback = callbackFor(world, query);
  if (login === null) callback.searchParams.set('error', 'access_denied');
  else {
    const person = world.person(login);
    if (!mayAuthorize(world, person)) throw new Refusal(404, "This App is private to its owner's members.");
    const consent = { person, challenge: query.get('code_challenge') };
    callback.searchParams.set('code', world.userGrants.issueCode(consent));
  }
  const state = query.get('state');
  if (state !== null) callback.searchParams.set('state', state);
  return callback.href;
}

function mayAuthorize(world: World, person: Account): boolean {
  if (world.app.privateTo === null) return true;
  const owner = world.account(world.app.privateTo);
  return owner === person || [...(owner?.teams.values() ?? [])].some(({ members }) => members.get(person) === 'active');
}
