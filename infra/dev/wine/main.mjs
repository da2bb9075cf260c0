// `node infra/dev/wine/main.mjs [--built] [ARGUMENTS]`: builds perfbot with Windows's own Node under Wine, and runs that Node
// with the arguments. The default is the sample. `--built` takes this checkout's build in place of making one.
// `--jobs [PART...]` as the arguments has a worker, a machine on demand and the Action each take the sample from a forge.
// It is for Debian, as root. Wine runs in a network namespace that has only loopback, so it can download nothing.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { lint as lintCSharp } from '../languages/csharp.mjs';
import { capture, ROOT, run } from '../shell.mjs';
import { installWindowsPrograms } from './programs.mjs';

const PREFIX = join(ROOT, '.cache/wine');
const COPY = join(PREFIX, 'drive_c/perfbot');
const PACKAGES = process.env.NUGET_PACKAGES ?? join(homedir(), '.nuget/packages');
const isBuilt = process.argv[2] === '--built';
const asked = process.argv.slice(isBuilt ? 3 : 2);

const { path, library } = installWindowsPrograms();
const inWine = (file) => `Z:${file.replaceAll('/', '\\')}`;
const env = {
  PATH: process.env.PATH,
  LANG: 'C.UTF-8',
  // Wine is slow to start a process.
  PERFBOT_BENCHMARK_SECONDS: process.env.PERFBOT_BENCHMARK_SECONDS ?? '120',
  NO_COLOR: '1',
  WINEPREFIX: PREFIX,
  WINEPATH: path.map(inWine).join(';'),
  WINEDEBUG: '-all',
  NUGET_PACKAGES: inWine(PACKAGES),
  // With it, .NET crashes under Wine.
  DOTNET_EnableWriteXorExecute: '0',
  WINEDLLOVERRIDES: 'mshtml,winemenubuilder.exe=',
};
const offline = (script) => ['unshare', '--net', 'sh', '-c', `ip link set lo up && ${script}`, 'sh'];

function makePrefix() {
  // Without this, Wine would offer to download Mono. Later, .NET needs that library.
  const overrides = { WINEDLLOVERRIDES: `mscoree,${env.WINEDLLOVERRIDES}` };
  run(offline('wineboot --init && wine winecfg -v win10 && wineserver --wait'), { env: { ...env, ...overrides } });
  copyFileSync(library, join(PREFIX, 'drive_c/windows/system32/bcryptprimitives.dll'));
}

/** With the libraries' programs for Windows. */
function copyProject() {
  const lock = join(COPY, 'package-lock.json');
  const isInstalled = existsSync(lock) && readFileSync(lock).equals(readFileSync(join(ROOT, 'package-lock.json')));
  for (const name of existsSync(COPY) ? readdirSync(COPY) : [])
    if (!['node_modules', '.turbo'].includes(name)) rmSync(join(COPY, name), { recursive: true });
  const listed = (...options) => capture(['git', 'ls-files', '--exclude-standard', ...options]).split('\n');
  const built = isBuilt ? listed('--others', '--ignored', '--directory').filter((one) => one.endsWith('/dist/')) : [];
  for (const file of [...listed('--cached', '--others'), ...built])
    if (file !== '.cache' && existsSync(join(ROOT, file)))
      cpSync(join(ROOT, file), join(COPY, file), { recursive: true });
  if (!isInstalled)
    run(['npm', 'ci', '--ignore-scripts', '--os=win32', '--cpu=x64', '--loglevel=error'], { cwd: COPY });
  // npm on Windows would have written it.
  writeFileSync(join(COPY, 'node_modules/.bin/esbuild.cmd'), '@node "%~dp0..\\esbuild\\bin\\esbuild" %*\r\n');
}

/** NuGet's packages come from this machine's own folder of them, which building the runner fills. */
function providePackages() {
  if (!existsSync(join(PACKAGES, 'benchmarkdotnet'))) run(lintCSharp().at(-1));
  const source = `<packageSources><clear /><add key="local" value="${inWine(PACKAGES)}" /></packageSources>`;
  writeFileSync(join(PREFIX, 'drive_c/NuGet.Config'), `<configuration>${source}</configuration>`);
}

/** Node for Windows can't write to a pipe of Linux's, so its output goes through a file. */
async function runWithWine(command) {
  const log = join(PREFIX, 'output.txt');
  const output = openSync(log, 'w');
  const script = '"$@"; status=$?; wineserver --kill; exit $status';
  const [program, ...words] = [...offline(script), ...command];
  const wine = spawn(program, words, { cwd: COPY, env, stdio: ['ignore', output, output] });
  const tail = spawn('tail', ['--follow', '--lines=+1', `--pid=${wine.pid}`, log], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => run(['wineserver', '--kill'], { env }));
  const [[status]] = await Promise.all([once(wine, 'exit'), once(tail, 'exit')]);
  if (status !== 0) process.exit(status ?? 1);
}

const runNode = (args) => runWithWine(['wine', 'node.exe', ...args]);

mkdirSync(PREFIX, { recursive: true });
if (!existsSync(join(PREFIX, 'system.reg'))) makePrefix();
copyProject();
providePackages();
if (!isBuilt) await runNode([inWine(join(path[0], 'node_modules/npm/bin/npm-cli.js')), 'run', 'build']);
if (asked[0] === '--jobs')
  await runWithWine([process.execPath, join(ROOT, 'test/systems/jobs.mjs'), ...asked.slice(1)]);
else await runNode(asked.length > 0 ? asked : ['test/systems/sample.mjs']);
