// Picks a benchmark's final code out of all that the JIT listed during a launch.
import { matchesGlob } from '@perfbot/contracts/globs';

export interface ListingRequest {
  /** The full name of the class that declares the benchmark. */
  type: string;
  method: string;
  /** How many calls deep to follow. */
  depth: number;
  /** Globs that choose the methods instead. */
  filters: string[];
}

const HEADING = /^; Assembly listing for method (.+) \([^()]*\)$/m;
/** What differs between two launches of the same code. */
const INCIDENTAL = /^; (with \w+ PGO: fgCalledCount|\d+ inlinees with PGO data).*\n|[ \t]*;; offset=0x\w+/gm;

export function listingVariables(file: string): Record<string, string> {
  return { DOTNET_JitDisasm: '*', DOTNET_JitDisasmDiffable: '1', DOTNET_JitStdOutFile: file };
}

export function extractListing(output: string, request: ListingRequest): string {
  // A later tier replaces an earlier one.
  const methods = new Map<string, string>();
  for (const text of output.split(/^(?=; Assembly listing for method )/m)) {
    const signature = HEADING.exec(text)?.[1];
    if (signature)
      methods.set(
        signature,
        text
          .replace(INCIDENTAL, '')
          .replace(/\n{2,}/g, '\n')
          .trim(),
      );
  }
  const signatures = [...methods.keys()].sort();
  const hasFilters = request.filters.length > 0;
  const chosen = new Set(
    signatures.filter((one) => (hasFilters ? matchesAny(one, request.filters) : isOwn(one, request))),
  );
  for (let depth = 0; depth < request.depth && !hasFilters; depth++) {
    const code = [...chosen].map((signature) => methods.get(signature)).join('\n');
    const before = chosen.size;
    for (const signature of signatures)
      if (code.includes(`[${signature}]`) || code.includes(` ${signature}\n`)) chosen.add(signature);
    if (chosen.size === before) break;
  }
  return [...chosen].map((signature) => `${methods.get(signature)}\n`).join('\n');
}

/** The benchmark's method, or the state machine that an async one becomes. */
function isOwn(signature: string, { type, method }: ListingRequest): boolean {
  const rest = signature.startsWith(type) ? signature.slice(type.length) : '';
  return (/^[:[]/.test(rest) && rest.includes(`:${method}(`)) || rest.startsWith(`+<${method}>d__`);
}

/** BenchmarkDotNet's filters see `Class.Method(…)` where the JIT writes `Class:Method(…)`. */
function matchesAny(signature: string, globs: string[]): boolean {
  const dotted = signature.replace(':', '.').replace(/\)[^)]*$/, ')');
  return globs.some((glob) => matchesGlob(dotted, glob) || matchesGlob(signature, glob));
}
