import { join } from 'node:path';
import { PATHS } from '@perfbot/contracts/api';
import { openStore } from '@perfbot/server/store';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect, vi } from 'vitest';

export const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';

export const commitAt = (index) => index.toString(16).padStart(7, '0').padEnd(40, 'f');

/** The run's page, as a status comment links to it. */
export function pageOf(comment): string {
  return /^\*\*\[Run \d+\]\((.*?)\)/.exec(comment.body)[1];
}

/** Works on the server's database, once that knows the repository. */
export async function withStore(talk, repository, work) {
  const store = openStore(join(talk.dir, 'server', 'perfbot.db'));
  try {
    await vi.waitFor(() => store.repositories.get(repository.id), { timeout: 30_000 });
    return work(store);
  } finally {
    store.close();
  }
}

/** A benchmark on two machines, which gets half as slow again 100 commits before the end. Returns its chart's id. */
export function importHistory(talk, repository, { benchmark = 'parse', length = 1500 } = {}): Promise<number> {
  const commits = Array.from({ length }, (_, at) => ({ commit: commitAt(at), title: `${at} ${MARKUP}`, at: at * 1e8 }));
  const series = ['linux_arm64', 'linux_x64'].map((machine, place) => ({
    ...{ suite: 'micro', machine, benchmark, metric: 'time', unit: 'ns', direction: 'smaller' },
    values: commits.map((_, at) => (at === 7 ? 9000 : (100 + 50 * place + (at % 3)) * (at < length - 100 ? 1 : 1.5))),
  }));
  return withStore(talk, repository, (store) => {
    store.importHistory(repository.id, { branch: 'main', commits, series });
    return store.history.seriesOf(repository.id).find((one) => one.benchmark === benchmark).id;
  });
}

/** Someone with a jar of cookies, whose every reply from the API is held to the server's own description of it. */
export class Visitor {
  readonly cookies = new Map();
  /** The operations that have answered with 200. */
  readonly answered = new Set();
  #ajv = null;

  constructor(private readonly talk) {}

  async fetch(path, { headers = {}, ...init } = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const url = new URL(path, this.talk.server.url);
    const response = await fetch(url, { redirect: 'manual', ...init, headers: { cookie, ...headers } });
    for (const [, name, value] of response.headers.getSetCookie().map((line) => /^(.*?)=([^;]*)/.exec(line))) {
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return response;
  }

  async api(operation, input = {}, status = 200) {
    const path = PATHS[operation].replace(/\{(\w+)\}/g, (_, name) => input[name]);
    const query = Object.entries(input).filter(([name]) => !PATHS[operation].includes(`{${name}}`));
    const response = await this.fetch(`/api/v1${path}?${new URLSearchParams(query)}`);
    const body = await response.json();
    expect(response.status, JSON.stringify(body)).toBe(status);

    if (!this.#ajv) {
      this.#ajv = addFormats(new Ajv2020({ strict: false }));
      this.#ajv.addSchema(await (await this.fetch('/api/v1/openapi.json')).json(), 'api');
    }
    const place = ['paths', PATHS[operation], 'get', 'responses', status === 200 ? '200' : 'default'];
    const pointer = [...place, 'content', 'application/json', 'schema'].map((key) => key.replaceAll('/', '~1'));
    const validate = this.#ajv.getSchema(`api#/${pointer.map(encodeURIComponent).join('/')}`);
    expect(validate(body), JSON.stringify(validate.errors)).toBe(true);
    expect(validate({})).toBe(false);
    if (status === 200) this.answered.add(operation);
    return body;
  }

  /** Goes as far as GitHub's answer, and returns the address to which that leads. No login declines. */
  async authorize(login, next = '/') {
    const begun = await this.fetch(`/sign-in?${new URLSearchParams({ next })}`);
    const answer = await fetch(begun.headers.get('location'), {
      method: 'POST',
      redirect: 'manual',
      headers: { origin: this.talk.github.url },
      body: new URLSearchParams(login ? { as: login } : {}),
    });
    return new URL(answer.headers.get('location'));
  }

  async signIn(login) {
    expect((await this.fetch(await this.authorize(login))).status).toBe(302);
    return this;
  }
}
