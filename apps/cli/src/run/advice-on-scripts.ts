import { type FoundScript, quoted } from '@perfbot/harnesses';

const MAX_NAMED = 5;

/** For each script that can't be sliced, the line that compares the same commits with it. Null where there are none. */
export function adviceOnScripts(
  scripts: FoundScript[],
  { base, head, repo }: { base?: string; head?: string[]; repo: string },
): string | null {
  if (scripts.length === 0) return null;
  const flags = [
    ...(repo === '.' ? [] : ['--repo', repo]),
    ...(base === undefined ? [] : ['--base', base]),
    ...(head ?? []).flatMap((ref) => ['--head', ref]),
  ];
  const lines = scripts
    .slice(0, MAX_NAMED)
    .map(({ run }) => `  perfbot run ${[...flags, '--command', run].map(quoted).join(' ')}`);
  const more = scripts.length > MAX_NAMED ? [`  There are ${scripts.length - MAX_NAMED} more.`] : [];
  const heading =
    scripts.length === 1
      ? `${scripts[0]?.path} looks like a benchmark, but can't be run in slices. To time it as a whole:`
      : "These scripts look like benchmarks, but can't be run in slices. To time one as a whole:";
  return [heading, ...lines, ...more].join('\n');
}
