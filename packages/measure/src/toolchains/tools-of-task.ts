// Which pins bear on a job.
import type { Harness, Task, Tool } from '@perfbot/harness';
import { dotnetHarness } from '@perfbot/harness-dotnet';
import { javascriptHarness } from '@perfbot/harness-js';
import { GO } from '../command-harness/go.js';
import { JAVA } from '../command-harness/java.js';
import { PYTHON } from '../command-harness/python.js';
import { RUBY } from '../command-harness/ruby.js';
import { RUST } from '../command-harness/rust.js';

export const KNOWN_TOOLS = [...javascriptHarness.toolchain, ...dotnetHarness.toolchain, GO, RUST, PYTHON, JAVA, RUBY];

export interface ToolsOfTask {
  tools: Tool[];
  /** Commands may call anything, so every pin of a version manager counts. */
  hasCommands: boolean;
  /** The one whose official image can run the job. */
  main: Tool | undefined;
  /** Where pins are looked for, the first that has one winning. */
  folders: string[];
}

export function toolsOfTask(harness: Harness, task: Task): ToolsOfTask {
  const { config, suite } = task;
  const entries = suite?.benchmarks.filter(({ javascript, benchmarkdotnet }) => !javascript && !benchmarkdotnet) ?? [];
  const launches = entries.flatMap((entry) => [entry, ...Object.values(entry.variants ?? {})]);
  const measured = launches.flatMap(({ run, steps, prepare }) => [
    run ?? [],
    Object.values(steps ?? {}),
    prepare ?? [],
  ]);
  const commands = [...(config.build ?? []), ...measured.flat()];
  const text = commands.join('\n');
  const words = new Set(text.match(/[\w.-]+/g));
  const named = KNOWN_TOOLS.filter(({ images, programs }) => images && programs.some((one) => words.has(one)));
  const needsHarness = entries.length !== suite?.benchmarks.length;
  const entered = [...text.matchAll(/\bcd\s+['"]?(?:\.\/)?(\w[\w./-]*)/g)].map(([, folder = '']) => folder);
  return {
    tools: [...new Set([...harness.toolchain, ...(commands.length > 0 ? KNOWN_TOOLS : [])])],
    hasCommands: commands.length > 0,
    main: needsHarness || named.length !== 1 ? harness.toolchain[0] : named[0],
    folders: [...new Set([...(harness.pinFolders?.(task) ?? []), ...(needsHarness ? [] : entered), '.'])],
  };
}
