import { groupBy } from '@perfbot/stats';
import { shortPaths } from '../short-paths.js';

type Labels = Partial<
  Record<'DisplayInfo' | 'FullName' | 'Namespace' | 'Type' | 'Method' | 'MethodTitle' | 'Parameters', string | null>
>;

const GENERATED_ID = /^(?:DefaultJob|Job-[A-Z]{6})$/;
/** Settings that say how long to measure, and not what. */
const EFFORT = /^(?:\w*Count|IterationTime|MinIterationTime|UnrollFactor|Max\w+Error|PowerPlanMode)=/;
// To the end of the setting or argument, since a path may hold spaces. An MSBuild switch such as /p:A=B is no path.
const PATH = /(?<==)"?(?:[A-Za-z]:)?[\\/](?!\w{1,12}:)[^,;]*/g;

/** Each benchmark's full name and job. Where that leaves two alike, they get all that the file says about them. */
export function namesOf<T extends Labels>(benchmarks: T[]): [name: string, benchmark: T][] {
  const withJobs = benchmarks.map((benchmark) => ({ benchmark, job: jobOf(benchmark) }));
  const paths = shortPaths(withJobs.flatMap(({ job }) => job.flatMap((part) => part.match(PATH) ?? [])));
  const named = (benchmark: T, details: string[]): string => {
    const job = details.map((part) => part.replace(PATH, (path) => paths.get(path)?.replace(/"$/, '') ?? path));
    return fullName(benchmark) + (job.length > 0 ? ` [${job.join(', ')}]` : '');
  };

  const candidates = withJobs.map(({ benchmark, job }) => {
    const brief = job.filter((part) => !EFFORT.test(part));
    return { benchmark, job, name: named(benchmark, brief) };
  });
  const byName = groupBy(candidates, ({ name }) => name);
  return candidates.map(({ benchmark, job, name }) => {
    if (byName.get(name)?.length === 1) return [name, benchmark];
    // A full name shows only the first items of an array, where `Parameters` has its length.
    const isShortened = benchmark.Parameters && name.includes('...]');
    return [named(benchmark, isShortened ? [...job, benchmark.Parameters ?? ''] : job), benchmark];
  });
}

function fullName({ FullName, Namespace, Type, Method, Parameters }: Labels): string {
  return FullName || [Namespace, Type, Method].filter(Boolean).join('.') + (Parameters ? `(${Parameters})` : '');
}

/** The job's id, if a person gave it one, and its settings: from `Type.Title: Id(Key=Value, …) [Parameter=Value]`. */
function jobOf({ DisplayInfo, MethodTitle, Parameters }: Labels): string[] {
  const info = DisplayInfo ?? '';
  const title = info.includes(`.${MethodTitle}: `) ? `.${MethodTitle}: ` : ': ';
  if (!info.includes(title)) return [];
  const rest = info.slice(info.indexOf(title) + title.length);
  const [job = ''] = Parameters ? rest.split(` [${Parameters.split('=', 1)[0]}=`, 1) : [rest.trim()];

  const open = job.endsWith(')') ? job.search(/\(\w+=/) : -1;
  const id = open === -1 ? job : job.slice(0, open);
  const settings = open === -1 ? [] : job.slice(open + 1, -1).split(/, (?=\w+=)/);
  if (GENERATED_ID.test(id)) return settings;
  // The job `.NET 8.0` has the setting `Runtime=.NET 8.0`.
  return [id, ...settings.filter((setting) => !setting.endsWith(`=${id}`))];
}
