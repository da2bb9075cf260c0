import { posix } from 'node:path';
import { type Part, type Source, sourcesWith, suitesOf, within } from '../common/command-suite.js';
import type { RepositoryFiles } from '../common/repository-files.js';
import { quoted } from '../common/shell.js';
import type { FindSuites } from '../language.js';

/** Cargo puts a hash in the executable's name, and reports it in a line of JSON. */
const FIND_EXECUTABLE = String.raw`sed -n 's/.*"kind":\["bench"\].*"executable":"\([^"]*\)".*/\1/p'`;

const textAt = (table: string, key: string): string | undefined =>
  new RegExp(`^\\s*${key}\\s*=\\s*["']([^"']+)`, 'm').exec(table)?.[1];

async function partsOf({ folder, text }: Source, files: RepositoryFiles): Promise<Part[]> {
  const parts: Part[] = [];
  for (const table of text.split(/^(?=\s*\[)/m).filter((one) => one.trimStart().startsWith('[[bench]]'))) {
    const name = textAt(table, 'name') ?? '';
    const places = [textAt(table, 'path') ?? `benches/${name}.rs`, `benches/${name}/main.rs`];
    const path = places.map((place) => posix.join(folder, place)).find((one) => files.paths.includes(one));
    if (!path || !/criterion/.test((await files.read(path)) ?? '')) continue;
    const features = /^\s*required-features\s*=\s*\[([^\]]*)/m.exec(table)?.[1]?.match(/[\w/-]+/g) ?? [];
    const options = [`--bench ${quoted(name)}`, ...features.map((feature) => `--features ${feature}`)].join(' ');
    const compile = `CARGO_HOME="$HOME/.cargo" cargo bench --no-run ${options} --message-format=json-render-diagnostics`;
    const executable = quoted(`./perfbot-${name}`);
    parts.push({
      name: posix.join(folder, name),
      build: [within(folder, `cp "$(${compile} | ${FIND_EXECUTABLE})" ${executable}`)],
      files: [path],
      benchmark: {
        run: within(folder, `${executable} --bench --noplot --warm-up-time 1 --measurement-time 1`),
        env: { CRITERION_HOME: 'target/criterion' },
        format: 'criterion',
      },
    });
  }
  return parts;
}

export const suggest: FindSuites = async (files) => {
  const manifests = await sourcesWith(files, /(^|\/)Cargo\.toml$/, /^[^#\n]*\bcriterion\b/m);
  return suitesOf('criterion', 'rust:1', (await Promise.all(manifests.map((one) => partsOf(one, files)))).flat());
};
