// Anyone with write access can edit anyone's text. REST doesn't tell an edit from other updates, and GraphQL does.
import { z } from 'zod';
import { timeSchema } from '../common/schemas.js';
import type { Connection } from './connection.js';

/** Each may bring a hundred versions. */
const TEXTS_PER_QUERY = 20;
/** The times of one action can be a second or two apart. */
const SAME_MOMENT_MS = 5000;

const QUERY = `query ($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Comment {
      lastEditedAt
      author { login }
      userContentEdits(last: 100) { nodes { editedAt deletedAt diff editor { login } } }
    }
  }
}`;

const actorSchema = z.object({ login: z.string() }).nullable();
/** Despite its name, `diff` is the whole text after the edit. The oldest edit is the text's making. */
const editSchema = z.object({
  editedAt: timeSchema,
  deletedAt: z.string().nullable(),
  diff: z.string().nullable(),
  editor: actorSchema,
});
const historySchema = z.object({
  lastEditedAt: z.string().nullable(),
  author: actorSchema,
  userContentEdits: z.object({ nodes: z.array(editSchema) }).nullable(),
});

export interface Text {
  nodeId: string;
  /** As it was read before this is asked. */
  body: string;
  postedAt: number;
}

/**
 * By node id, each text as its author posted it, which is what its webhook held. Null where that is lost, and missing
 * where GitHub doesn't know the text: not yet, or no longer.
 */
export async function readPostedTexts(connection: Connection, texts: Text[]): Promise<Map<string, string | null>> {
  const schema = z.object({ nodes: z.array(historySchema.nullable()) });
  const posted = new Map<string, string | null>();
  for (let start = 0; start < texts.length; start += TEXTS_PER_QUERY) {
    const some = texts.slice(start, start + TEXTS_PER_QUERY);
    const { nodes } = await connection.graphql(QUERY, { ids: some.map(({ nodeId }) => nodeId) }, schema);
    for (const [index, text] of some.entries()) {
      const history = nodes[index];
      if (history) posted.set(text.nodeId, history.lastEditedAt === null ? text.body : versionPosted(text, history));
    }
  }
  return posted;
}

function versionPosted({ postedAt }: Text, { author, userContentEdits }: z.infer<typeof historySchema>): string | null {
  const versions = (userContentEdits?.nodes ?? []).toReversed().sort((a, b) => a.editedAt - b.editedAt);
  // A review's comments can be reworded until it is submitted.
  const version = versions.findLast(({ editedAt }) => editedAt < postedAt) ?? versions[0];
  if (!version || version.deletedAt !== null || version.editedAt > postedAt + SAME_MOMENT_MS) return null;
  return author && version.editor?.login === author.login ? version.diff : null;
}
