export type Json = Record<string, unknown>;

/** GitHub's times are whole seconds. */
export function timestamp(date: Date): string {
  return date.toISOString().replace(/\.\d+Z$/, 'Z');
}

export function nodeId(type: string, id: number | string): string {
  return Buffer.from(`${type}${id}`).toString('base64');
}

/** `{ keys: '/keys{/id}' }` becomes `{ keys_url: 'ROOT/keys{/id}' }`. */
export function urlFields(root: string, paths: Record<string, string>): Json {
  return Object.fromEntries(Object.entries(paths).map(([name, path]) => [`${name}_url`, root + path]));
}

export function linkFields(links: Record<string, string>): Json {
  return Object.fromEntries(Object.entries(links).map(([name, href]) => [name, { href }]));
}
