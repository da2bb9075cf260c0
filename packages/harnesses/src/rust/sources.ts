// What a file of Rust says of its benchmarks, and which files both sides share.

const withoutComments = (code: string): string => code.replace(/^[ \t]*\/\/.*/gm, '');

/** It brings a `main` of its own, which libtest's would take the place of. */
export const hasOwnMain = (code: string): boolean => /\bcriterion_main!|\bdivan::main\(/.test(withoutComments(code));

export const namesHarness = (code: string): boolean => /criterion|divan/i.test(withoutComments(code));

/** A feature of Cargo's that must be on for `#[bench]` to compile is not on unasked. */
export const enablesLibtest = (code: string): boolean =>
  /^[ \t]*#!\[(?:cfg_attr\(test, *)?feature\([\w ,\n]{0,400}\btest\b/m.test(code);

export const hasLibtestBenchmarks = (code: string): boolean =>
  /#\[bench\]|\bmod bench\w*[ ;{]/.test(withoutComments(code));

const BENCHES = /^(.*\/)?benches\/(?!(?:.*\/)?src\/)/;

/** Any other file may hold the code under test too, so each side keeps its own. */
export function sourcesOf(globs: string[]): string[] {
  const shared = globs.flatMap((glob) => {
    const [folder] = BENCHES.exec(glob) ?? [];
    if (glob.startsWith('!')) return [];
    if (folder) return [`${folder}**`];
    return /bench|perf/.test(glob) && !/(^|\/)(src\/|lib\.rs$)|\*\*/.test(glob) ? [glob] : [];
  });
  // `benches` may be a package, whose dependencies are each side's own.
  return shared.length > 0 ? [...new Set(shared), '!**/Cargo.{toml,lock}'] : [];
}
