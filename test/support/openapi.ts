import { existsSync, readFileSync } from 'node:fs';
import type { ApiObservation, Playground, WebhookObservation } from '@perfbot/playground';
import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { descriptions } from '../../infra/dev/openapi.mjs';

/** False until `node infra/dev/openapi.mjs` has run. Tests that call `watchConformance` skip on it. */
export const hasOpenApi = Object.values(descriptions).every(({ file }) => existsSync(file));

let loaded: { rest: Description; webhooks: Description; operations: Operation[] } | undefined;

/**
 * Holds every API request, response and webhook payload to GitHub's OpenAPI descriptions.
 * The list that it returns grows by a line for each violation.
 */
export function watchConformance(playground: Pick<Playground, 'observe'>): string[] {
  if (!hasOpenApi) throw new Error("GitHub's OpenAPI descriptions are missing. Run: node infra/dev/openapi.mjs");
  loaded ??= load();
  const { rest, webhooks, operations } = loaded;
  const violations: string[] = [];
  playground.observe((seen) => {
    violations.push(...(seen.kind === 'api' ? checkExchange(rest, operations, seen) : checkWebhook(webhooks, seen)));
  });
  return violations;
}

function load() {
  const [rest, webhooks] = [descriptions.rest, descriptions.webhooks].map(({ file }) =>
    JSON.parse(readFileSync(file, 'utf8')),
  );
  allowWhatGitHubSends(rest.components.schemas, webhooks.components.schemas);
  const description = new Description(rest);
  return { rest: description, webhooks: new Description(webhooks), operations: operationsOf(description) };
}

/** The few places where the descriptions are stricter than GitHub itself. */
function allowWhatGitHubSends(rest, webhooks) {
  // A deleted fork leaves `head.repo` null.
  for (const pull of [rest['pull-request'], rest['pull-request-simple'], webhooks['pull-request']]) {
    pull.properties.head.properties.repo.nullable = true;
  }
  // An installation's account is a user or an enterprise, and the description asks for both at once.
  const { account } = rest.installation.properties;
  rest.installation.properties.account = { anyOf: account.allOf };
  // The list of events leaves out `closed` and `merged`, which the timeline's has.
  rest['issue-event-for-issue'].anyOf.push({ $ref: '#/components/schemas/state-change-issue-event' });
}

function checkWebhook(description: Description, { event, payload }: WebhookObservation): string[] {
  const name = (payload.action ? `${event}-${payload.action}` : event).replaceAll('_', '-');
  const schema = description.document.webhooks[name]?.post.requestBody.content['application/json'].schema;
  const problems = schema ? description.check(schema, payload) : ['no such event'];
  return problems.map((problem) => `webhook ${name}: ${problem}`);
}

function checkExchange(description: Description, operations: Operation[], seen: ApiObservation): string[] {
  const { method, path } = seen.request;
  if (path === '/graphql') return [];
  const operation = operations.find(
    (candidate) => candidate.method === method && path.endsWith(candidate.ending) && candidate.pattern.test(path),
  );
  const problems = operation
    ? [...checkRequest(description, operation, seen), ...checkResponse(description, operation, seen)]
    : ['no such operation'];
  return problems.map((problem) => `${method} ${path}: ${problem}`);
}

function checkRequest(description: Description, operation: Operation, { request }: ApiObservation): string[] {
  const inPath = operation.pattern.exec(request.path).slice(1).map(decodeURIComponent);
  const given = { query: request.query, path: Object.fromEntries(operation.names.map((name, i) => [name, inPath[i]])) };
  const problems = Object.keys(request.query)
    .filter((name) => !operation.parameters.some((parameter) => parameter.in === 'query' && parameter.name === name))
    .map((name) => `unknown parameter ${name}`);

  for (const { name, in: place, required, schema } of operation.parameters) {
    const text = given[place]?.[name];
    if (text !== undefined) {
      const value = fromText(text, description.resolve(schema).type);
      problems.push(...description.check(schema, value).map((problem) => `parameter ${name}: ${problem}`));
    } else if (required) problems.push(`missing parameter ${name}`);
  }

  const schema = operation.requestBody?.content['application/json']?.schema;
  if (request.body === undefined) return operation.requestBody?.required ? [...problems, 'missing body'] : problems;
  if (!schema) return [...problems, 'takes no body'];
  // GitHub ignores a field that it doesn't know, which would hide a misspelt one.
  const { properties } = description.resolve(schema);
  const unknown = Object.keys(request.body ?? {}).filter((name) => properties && !(name in properties));
  return [
    ...problems,
    ...unknown.map((name) => `unknown body field ${name}`),
    ...description.check(schema, request.body).map((problem) => `request body: ${problem}`),
  ];
}

function checkResponse(
  description: Description,
  operation: Operation,
  { response, injected }: ApiObservation,
): string[] {
  // Any read can be conditional, though few say so.
  if (injected || response.status === 304 || Buffer.isBuffer(response.body)) return [];
  // Any operation can refuse its caller, though few say so.
  const refusal = [401, 403, 404].includes(response.status) ? { $ref: '#/components/responses/forbidden' } : undefined;
  const declared = operation.responses[response.status] ?? refusal;
  if (!declared) return [`undeclared status ${response.status}`];
  const schema = description.resolve(declared).content?.['application/json']?.schema;
  return schema
    ? description.check(schema, response.body).map((problem) => `response ${response.status}: ${problem}`)
    : [];
}

function fromText(text: string, type: string): unknown {
  if (type === 'integer' && /^-?\d+$/.test(text)) return Number(text);
  return type === 'boolean' && /^(true|false)$/.test(text) ? text === 'true' : text;
}

type Operation = ReturnType<typeof operationsOf>[number];

/** The most specific first, so that `commits/{sha}/pulls` comes before `commits/{ref}`. */
function operationsOf(description: Description) {
  const operations = Object.entries(description.document.paths).flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, { parameters: references = [], requestBody, responses }]) => {
      const parameters = references.map((reference) => description.resolve(reference));
      const names: string[] = [];
      const source = template.replaceAll('.', '\\.').replace(/\{(.+?)\}/g, (_, name) => {
        names.push(name);
        return parameters.find((parameter) => parameter.name === name)?.['x-multi-segment'] ? '(.*)' : '([^/]+)';
      });
      const pattern = new RegExp(`^${source.replace(/\/\(\.\*\)$/, '(?:/|$)(.*)')}$`);
      const literal = template.replace(/\/?\{.+?\}/g, '').length;
      // Quicker to compare than a thousand patterns are to run.
      const ending = template.replace(/.*\}/, '');
      return { method: method.toUpperCase(), ending, pattern, literal, names, parameters, requestBody, responses };
    }),
  );
  return operations.sort((a, b) => b.literal - a.literal || a.names.length - b.names.length);
}

/** An OpenAPI document, whose schemas are compiled when they are first needed. */
class Description {
  private readonly ajv = new Ajv2020({
    strict: false,
    validateSchema: false,
    inlineRefs: false,
    logger: false,
    code: { optimize: false },
  });
  private readonly validators = new Map<object, ValidateFunction>();
  private readonly added = new Set<string>();

  constructor(readonly document) {
    addFormats(this.ajv);
  }

  resolve(node) {
    const keys = node.$ref?.split('/').slice(1);
    return keys ? keys.reduce((parent, key) => parent[key], this.document) : node;
  }

  check(schema, value: unknown): string[] {
    const validate = this.validators.get(schema) ?? this.ajv.compile(this.toJsonSchema(schema));
    this.validators.set(schema, validate);
    return validate(value) ? [] : [this.ajv.errorsText(validate.errors.slice(0, 5), { dataVar: '$' })];
  }

  /** Spells out OpenAPI 3.0's `nullable`, and hands ajv each schema that is referred to. */
  private toJsonSchema(schema) {
    if (typeof schema !== 'object') return schema;
    const { nullable, discriminator: _, $ref, ...converted } = schema;
    const convert = (child) => this.toJsonSchema(child);
    if ($ref) {
      converted.$ref = `urn:schema:${$ref.split('/').at(-1)}`;
      if (!this.added.has($ref)) {
        this.added.add($ref);
        this.ajv.addSchema(convert(this.resolve(schema)), converted.$ref);
      }
    }
    for (const key of ['items', 'additionalProperties', 'not'])
      if (key in schema) converted[key] = convert(schema[key]);
    for (const key of ['allOf', 'anyOf', 'oneOf']) if (key in schema) converted[key] = schema[key].map(convert);
    if (schema.properties) {
      converted.properties = Object.fromEntries(
        Object.entries(schema.properties).map(([key, child]) => [key, convert(child)]),
      );
    }
    return nullable ? { anyOf: [converted, { type: 'null' }] } : converted;
  }
}
