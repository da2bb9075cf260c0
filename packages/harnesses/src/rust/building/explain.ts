import { CONFIG_PATH } from '@perfbot/contracts';

const MAX_EXCERPT = 4000;

const CAUSES: [RegExp, string][] = [
  [
    /requires rustc|rustc [\d.]+ is not supported|feature `edition\d+` is required|lock file version .* requires|failed to parse the `edition`/,
    'It needs a newer Rust: pin that in rust-toolchain.toml, or name an image that has it in PERFBOT_RUST_IMAGE.',
  ],
  [/error\[E0554\]/, 'It needs a nightly Rust: pin that in rust-toolchain.toml.'],
  [
    /no matching package|failed to select a version|failed to (get|download|load source)/,
    'Cargo could not get a dependency. A source that has it can be named in .cargo/config.toml.',
  ],
  [/configured out|gated (behind|here)/, `It may need a feature: list that under cargo.features in ${CONFIG_PATH}.`],
  [
    /failed to run custom build command|couldn't read|cannot find -l/,
    `If it needs files or tools that another step provides, give that step as \`build\` in ${CONFIG_PATH}.`,
  ],
];

/** Adds the cause and its setting. The first error tells most. */
export function explain(subject: string, output: string): { message: string; excerpt: string } {
  const cause = CAUSES.find(([sign]) => sign.test(output))?.[1] ?? '';
  const errors = output.slice(Math.max(0, output.search(/^error/m)));
  return { message: `${subject} ${cause}`.trim(), excerpt: errors.slice(0, MAX_EXCERPT).trim() };
}
