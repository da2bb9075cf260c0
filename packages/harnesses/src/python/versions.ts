// Python's two ways to say which versions will do: that of PEP 440, and Poetry's.
import semver from 'semver';

const CLAUSE = /(\^|~=?|===?|!=|[<>]=?|=)?\s*(\d[\w.*+!]*)/g;

/** The release that ends a range which may change the part after `fixed`. */
function nextAfter(version: string, fixed: number): string {
  const parts = version.split('.').map((part) => Number.parseInt(part, 10) || 0);
  return [...parts.slice(0, fixed), (parts[fixed] ?? 0) + 1].join('.');
}

/** Poetry's constraint as PEP 440 has it. Alternatives can't be written there, so they allow any version. */
export function specifierOf(constraint: string): string {
  if (constraint.includes('|')) return '';
  const clauses = [...constraint.matchAll(CLAUSE)].map(([, operator = '=', version = '']) => {
    const parts = version.split('.');
    if (operator === '~') return `>=${version},<${nextAfter(version, Math.min(1, parts.length - 1))}`;
    if (operator !== '^') return `${operator === '=' ? '==' : operator}${version}`;
    const leading = parts.findIndex((part) => Number.parseInt(part, 10) > 0);
    return `>=${version},<${nextAfter(version, leading < 0 ? parts.length - 1 : leading)}`;
  });
  return clauses.join(',');
}

/** Either form as a range of semver, without the releases that it excludes singly. */
export function rangeOf(constraint: string): string | null {
  const alternatives = constraint.split(/\|+/).map((one) =>
    [...specifierOf(one).matchAll(CLAUSE)].flatMap(([, operator = '', written = '']) => {
      const version = /^\d+(\.\d+){0,2}/.exec(written)?.[0] ?? '';
      if (operator === '~=') return `>=${version} <${nextAfter(version, Math.max(0, version.split('.').length - 2))}`;
      // 3.9.1 is above 3.9.
      if (operator === '>') return `>${semver.coerce(version)}`;
      return operator === '!=' ? [] : operator.replace(/^=+/, '') + version;
    }),
  );
  return semver.validRange(alternatives.map((clauses) => clauses.join(' ')).join(' || '));
}
