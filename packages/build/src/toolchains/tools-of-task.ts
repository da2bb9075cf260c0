// Which pins bear on a job.
import { type Plan, slicingOf } from '@perfbot/config';
import { LANGUAGES, type Task, type Tool } from '@perfbot/harnesses';

export const KNOWN_TOOLS = LANGUAGES.flatMap(({ toolchain }) => toolchain);

export interface ToolsOfTask {
  task: Task;
  tools: Tool[];
  /** Commands may call anything, so every pin of a version manager counts. */
  hasCommands: boolean;
  /** The one whose official image can run the job. */
  main: Tool | undefined;
  /** Where pins are looked for, the first that has one winning. */
  folders: string[];
}

export function toolsOfTask({ harness, task, suite }: Plan): ToolsOfTask {
  const { config } = task;
  const entries = suite?.benchmarks.filter((entry) => !slicingOf(entry)) ?? [];
  const launches = entries.flatMap((entry) => [entry, ...Object.values(entry.variants ?? {})]);
  const measured = launches.flatMap(({ run, steps, prepare }) => [
    run ?? [],
    Object.values(steps ?? {}),
    prepare ?? [],
  ]);
  const servers = entries.flatMap(({ service }) =>
    service ? [service, ...Object.values(service.dependencies ?? {})] : [],
  );
  const commands = [...(config.build ?? []), ...measured.flat(), ...servers.map(({ start }) => start)];
  const text = commands.join('\n');
  const words = new Set(text.match(/[\w.-]+/g));
  const named = KNOWN_TOOLS.filter(({ images, programs }) => images && programs.some((one) => words.has(one)));
  const needsHarness = entries.length !== suite?.benchmarks.length;
  const entered = [...text.matchAll(/\bcd\s+['"]?(?:\.\/)?(\w[\w./-]*)/g)].map(([, folder = '']) => folder);
  return {
    task,
    tools: [...new Set([...harness.toolchain, ...(commands.length > 0 ? KNOWN_TOOLS : [])])],
    hasCommands: commands.length > 0,
    main: needsHarness || named.length !== 1 ? harness.toolchain[0] : named[0],
    folders: [...new Set([...(harness.pinFolders?.(task) ?? []), ...(needsHarness ? [] : entered), '.'])],
  };
}
