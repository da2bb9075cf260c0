import type { Task } from '../task.js';

/** The oldest .NET that the runner and the pinned BenchmarkDotNet work on together. */
export const OLDEST_MAJOR = 8;

export const frameworkOf = (major: number): string => `net${major}.0`;
export const majorOf = (framework: string): number => Number.parseInt(framework.slice('net'.length), 10);

/** The frameworks that `--runtimes` or a job in the snippet may ask for. The planner knows for sure, but too late to build them. */
export function requestedFrameworks({ snippet, harnessArguments }: Task['request']): string[] {
  const text = [snippet?.code ?? '', ...harnessArguments].join(' ');
  const majors = [...text.matchAll(/\b(?:net|core|netcoreapp)([89]|[1-9]\d(?=[._]))[._]?0\b/gi)].map(([, major]) =>
    Number(major),
  );
  return [...new Set(majors)].sort((a, b) => b - a).map(frameworkOf);
}

/** A framework that runs on any system. .NET Standard sorts below .NET Core. */
function parse(framework: string): { isStandard: boolean; version: number } | null {
  const dotted = framework.replace(/^(net[5-9])0?$/i, '$1.0');
  const [, family, major, minor] = /^(netstandard|netcoreapp|net)(\d+)\.(\d+)$/i.exec(dotted) ?? [];
  if (!family || (family.toLowerCase() === 'net' && Number(major) < 5)) return null;
  return { isStandard: family.toLowerCase() === 'netstandard', version: Number(major) + Number(minor) / 10 };
}

/** Which of a project's frameworks a project for `consumer` would use, as NuGet chooses. */
export function nearestFramework(offered: string[], consumer: string): string | undefined {
  const limit = parse(consumer);
  const usable = offered.flatMap((name) => {
    const one = parse(name);
    if (!one || !limit) return [];
    const fits = one.isStandard === limit.isStandard ? one.version <= limit.version : one.isStandard;
    return fits ? [{ name, rank: one.version - (one.isStandard ? 100 : 0) }] : [];
  });
  return usable.sort((a, b) => b.rank - a.rank)[0]?.name;
}
