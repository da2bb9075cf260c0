/** The addresses of a repository's pages on its forge, with `{commit}`, `{base}` and `{head}`, or `{number}` to fill in. */
export type RepositoryLinks = Record<'commit' | 'compare' | 'pull', string>;

export function fillLink(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values[name] ?? ''));
}
