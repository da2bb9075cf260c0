import { describe, expect, it } from 'vitest';
import { hasOpenApi, watchConformance } from '../support/openapi.js';
import { setScene, statusOf } from './scene.js';

/** The violations in one observation. */
function check(observation) {
  return watchConformance({ observe: (observer) => observer(observation) });
}

describe.skipIf(!hasOpenApi)("the check against GitHub's OpenAPI descriptions", () => {
  it('finds what is wrong with a request', async () => {
    const { repo, api, violations } = await setScene();
    await repo.openIssue({ as: 'maintainer', title: 'Slow' });

    expect(await statusOf(api('GET /benchmarks'))).toBe(404);
    await api('GET /issues', { perPage: 5 });
    await api('GET /issues', { page: 'two' });
    expect(await statusOf(api('GET /issues/one'))).toBe(404);
    expect(await statusOf(api('POST /issues/1/reactions', { content: 'tada' }))).toBe(422);
    await api('POST /issues', { title: 'Hi', text: 'Misspelt' });
    expect(await statusOf(api('POST /issues/1/comments'))).toBe(422);

    expect(violations.splice(0).map((line) => line.replace('/repos/acme/widgets', ''))).toEqual([
      'GET /benchmarks: no such operation',
      'GET /issues: unknown parameter perPage',
      'GET /issues: parameter page: $ must be integer',
      'GET /issues/one: parameter issue_number: $ must be integer',
      'POST /issues/1/reactions: request body: $/content must be equal to one of the allowed values',
      'POST /issues: unknown body field text',
      'POST /issues/1/comments: missing body',
    ]);
  });

  it('finds what is wrong with a response or a payload', async () => {
    const { playground, api, openPull } = await setScene();
    const seen = [];
    playground.observe((observation) => seen.push(observation));
    await openPull();
    await api('GET /pulls/1');
    const exchange = seen.at(-1);
    const webhook = seen.find(({ event }) => event === 'pull_request');
    expect([check(exchange), check(webhook)]).toEqual([[], []]);

    expect(check({ ...exchange, response: { status: 418 } })).toEqual([
      expect.stringContaining('undeclared status 418'),
    ]);
    delete exchange.response.body.head.sha;
    expect(check(exchange)).toEqual([
      expect.stringContaining("response 200: $/head must have required property 'sha'"),
    ]);
    webhook.payload.pull_request.created_at = 'yesterday';
    expect(check(webhook)).toEqual([expect.stringContaining('created_at must match format "date-time"')]);
    expect(check({ ...webhook, event: 'benchmark' })).toEqual(['webhook benchmark-opened: no such event']);
  });
});
