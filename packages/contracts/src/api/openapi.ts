import { z } from 'zod';
import { snippetSchema } from '../request.js';
import { ENDPOINTS } from './endpoints.js';
import { API_ROOT, type Operation, PATHS } from './paths.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const DESCRIPTION = `What perfbot's pages show. A private repository, its runs and their jobs are only for
someone who may read it on its forge, and has signed in or sends that forge's token. To others it is in no list.
Replies may gain fields.`;

const errorSchema = z.object({ error: z.string().describe('The cause, as a sentence.') }).meta({ id: 'Error' });

/** The API as an OpenAPI 3.1 document. `root` is the server's public address. */
export function describeApi(root: string, sessionCookie: string, snippetLanguages: string[]): object {
  const schemas: Record<string, unknown> = {};
  const override = ({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: JsonSchema }): void => {
    if (zodSchema === snippetSchema.shape.language) jsonSchema.enum = snippetLanguages;
  };
  const content = (schema: z.ZodType): object => {
    // As input, objects stay open to the fields of later versions.
    const text = JSON.stringify(z.toJSONSchema(z.object({ schema }), { io: 'input', override }));
    const { $defs, properties }: JsonSchema = JSON.parse(text.replaceAll('#/$defs/', '#/components/schemas/'));
    Object.assign(schemas, $defs);
    return { 'application/json': properties };
  };
  const paths = Object.entries(PATHS).map(([operationId, path]) => {
    const endpoint = ENDPOINTS[operationId as Operation];
    const responses = {
      200: { description: endpoint.summary, content: content(endpoint.reply) },
      default: {
        description:
          "400 for bad input, 401 for a private link with no reader, 404 for what isn't there or is hidden, and 503 while the forge can't be reached",
        content: content(errorSchema),
      },
    };
    const get = { operationId, summary: endpoint.summary, parameters: parametersOf(path, endpoint.input), responses };
    return [path, { get }];
  });
  return {
    openapi: '3.1.0',
    info: { title: 'perfbot', version: '1', description: DESCRIPTION },
    servers: [{ url: root + API_ROOT }],
    security: [{}, { session: [] }, { token: [] }],
    paths: Object.fromEntries(paths),
    components: {
      schemas,
      securitySchemes: {
        session: { type: 'apiKey', in: 'cookie', name: sessionCookie },
        token: {
          type: 'http',
          scheme: 'bearer',
          description: "A token of the repository's forge that can read its code.",
        },
      },
    },
  };
}

function parametersOf(path: string, input: z.ZodObject): object[] {
  return Object.entries<z.ZodType>(input.shape).map(([name, field]) => {
    const { $schema: _, description, ...schema } = z.toJSONSchema(field);
    const place = path.includes(`{${name}}`) ? 'path' : 'query';
    return { name, in: place, required: !field.safeParse(undefined).success, description, schema };
  });
}
