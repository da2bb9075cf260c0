// Says how a vitest file is to be launched, whether or not its own Vite has compiled it.
import { writeFileSync } from 'node:fs';
import { stemOf } from '../bundle.js';
import type { CompiledFile, SourceFile } from '../compiled-file.js';
import { needInCode, usesWorker } from '../source-needs.js';
import type { Configured } from './compile-configured.js';
import { environmentIn } from './read-project.js';

/** `codes` are its modules, where Vite has not read them. */
export function describeVitestFile(
  { path, source, starts }: SourceFile,
  outcome: Configured | undefined,
  program: CompiledFile['program'],
  codes: string[],
): CompiledFile {
  const { start = starts.selective[0] ?? starts.nearest, compiled, fault } = outcome ?? {};
  const own = compiled?.settings ?? { usesWorker: usesWorker(codes) };
  const isMissed = !start.installed && (starts.isConfigured || environmentIn(source) !== undefined);
  const lack = fault ? `does not start: ${fault.split('\n', 1)[0]}` : isMissed && 'is not installed.';
  const startFile = `${stemOf(path)}.start.json`;
  if (start.installed) writeFileSync(startFile, JSON.stringify(start));
  return {
    settings: {
      path,
      folder: start.folder,
      dialect: 'vitest',
      runs: 'never',
      warnings: lack ? [`runs without its configuration, because vitest ${lack}`] : [],
      vitest: { ...own, scriptEnv: start.env, installed: start.installed ?? undefined },
    },
    flags: [
      ...(start.env.NODE_OPTIONS?.match(/--(expose.gc|max.old.space.size=\d+)/g) ?? []),
      ...(compiled?.flags ?? []),
    ],
    program: fault && 'errors' in program ? { errors: `Error: vitest ${lack}\n\n${program.errors}` } : program,
    vitest: start.installed
      ? { startFile, need: compiled ? compiled.need : needInCode(codes), isByVite: Boolean(compiled) }
      : null,
  };
}
