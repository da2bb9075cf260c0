import { join } from 'node:path';
import { capture, ROOT } from '../shell.mjs';

const CSHARP = 'packages/harnesses/src/csharp';

export const packages = { dotnet: 'dotnet-sdk-10.0' };

export function lint() {
  const framework = `net${Number.parseInt(capture(['dotnet', '--version']), 10)}.0`;
  // Whatever lies in src/ is published, so bin/ and obj/ go elsewhere.
  const output = join(ROOT, '.cache/csharp-lint');
  const options = [`--artifacts-path=${output}`, `-p:PerfbotOutput=${output}/out`, `-p:PerfbotFramework=${framework}`];
  return [
    ['dotnet', 'format', 'whitespace', CSHARP, '--folder', '--verify-no-changes'],
    ['dotnet', 'build', `${CSHARP}/runner`, '-warnaserror', '--disable-build-servers', '-v:quiet', ...options],
  ];
}
