// Runs Cargo, and reads what it has built.
import { posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';

export const OWN_FOLDER = '.perfbot/rust';

/** One run of Cargo, in one package. */
export const invocationSchema = z.object({
  folder: z.string(),
  name: z.string(),
  features: z.array(z.string()),
  /** The repository's own copies of crates: each source's name, its folder, and a hash of its content. */
  vendored: z.array(z.tuple([z.string(), z.string(), z.string()])),
  /** Where Cargo builds, under perfbot's own folder. */
  targetFolder: z.string(),
  /** The repository pins a nightly compiler, which may not be to be had. */
  isNightly: z.boolean(),
});
export type Invocation = z.infer<typeof invocationSchema>;

const target = z.object({ name: z.string(), kind: z.array(z.string()) });
const messageSchema = z.discriminatedUnion('reason', [
  z.object({
    reason: z.literal('compiler-artifact'),
    target,
    profile: z.object({ test: z.boolean() }),
    executable: z.string().nullable(),
  }),
  z.object({
    reason: z.literal('compiler-message'),
    target,
    message: z.object({ level: z.string(), rendered: z.string() }),
  }),
  z.object({ reason: z.literal('build-script-executed'), linked_paths: z.array(z.string()) }),
  z.object({ reason: z.literal('build-finished') }),
]);

export interface Built {
  /** It found and fetched every dependency. */
  isResolved: boolean;
  /** By the name of the target, which is empty for the library. */
  executables: Map<string, string>;
  /** The compiler's, by the same names. */
  errors: Map<string, string>;
  /** Where build scripts have left libraries. */
  libraryFolders: string[];
  /** The end of what Cargo itself said. */
  output: string;
}

function messagesOf(text: string): z.infer<typeof messageSchema>[] {
  return text.split('\n').flatMap((line) => {
    try {
      return messageSchema.safeParse(JSON.parse(line)).data ?? [];
    } catch {
      // A macro may print too.
      return [];
    }
  });
}

/** Builds some targets of benchmarks, or a library's own. */
export const commandFor = (names: string[]): string[] =>
  names[0] ? ['build', ...names.map((name) => `--bench=${name}`)] : ['bench', '--no-run', '--lib'];

/** `command` comes first, as in `['build', '--bench', 'parse']`. It rejects only where Cargo could not be started. */
export async function runCargo(
  { folders, run }: Pick<StepSandbox, 'folders' | 'run'>,
  { folder, name, features, vendored, targetFolder, isNightly }: Invocation,
  command: string[],
  env: Program['env'] = {},
): Promise<Built> {
  // Criterion may depend on a published crate of the same name.
  const id = `${pathToFileURL(posix.join(folders.work, folder))}#${name}`;
  const options = ['--profile=bench', `--package=${id}`, ...features.map((feature) => `--features=${feature}`)];
  const sources = vendored.flatMap(([source, ...rest]) => [JSON.stringify(source), ...rest]);
  const program: Program = {
    command: [
      'sh',
      `${folders.tools}/rust/scripts/cargo.sh`,
      folders.scratch,
      folder,
      targetFolder,
      ...sources,
      '--',
      ...command,
      ...options,
    ],
    env: { ...env, CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS: 'fallback', ...(isNightly && { RUSTC_BOOTSTRAP: '1' }) },
  };
  const [messages = '', output = ''] = (await run(program)).split('\0');
  const relative = (text: string): string => text.replaceAll(`${folders.work}/`, '');

  const built: Built = {
    isResolved: false,
    executables: new Map(),
    errors: new Map(),
    libraryFolders: [],
    output: relative(output),
  };
  for (const one of messagesOf(messages)) {
    if (one.reason === 'build-finished') built.isResolved = true;
    else if (one.reason === 'build-script-executed')
      built.libraryFolders.push(
        ...one.linked_paths.map((path) => path.replace(/^\w+=/, '')).filter((path) => path.startsWith(folders.work)),
      );
    else {
      const key = one.target.kind.includes('bench') ? one.target.name : '';
      if (one.reason === 'compiler-artifact') {
        if (one.executable && (key || one.profile.test)) built.executables.set(key, one.executable);
      } else if (one.message.level.startsWith('error'))
        built.errors.set(key, (built.errors.get(key) ?? '') + relative(one.message.rendered));
    }
  }
  return built;
}
