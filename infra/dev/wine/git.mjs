// Neither Debian nor conda-forge always has a git for Windows, so it is compiled from Debian's source. That takes minutes.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fromConda } from '../conda.mjs';
import { ROOT, run } from '../shell.mjs';

export const MINGW = 'x86_64-w64-mingw32';
const SOURCES = '/etc/apt/sources.list.d';
/** Git spells them as only Windows would find them. */
const HEADERS = ['NTSecAPI.h', 'Psapi.h', 'tlHelp32.h'];
const SETTINGS = [
  ...['uname_S=MINGW', 'uname_M=x86_64', 'uname_R=3', 'MSYSTEM=MINGW64'],
  ...[`CC=${MINGW}-gcc`, `AR=${MINGW}-ar`, `RC=${MINGW}-windres -O coff`, 'CFLAGS=-O0 -w -Iheaders', 'LDFLAGS=-static'],
  ...['OPENSSL', 'EXPAT', 'GETTEXT', 'ICONV'].map((library) => `NO_${library}=1`),
  ...['USE_LIBPCRE=', 'USE_GETTEXT_SCHEME=', 'NEEDS_LIBICONV='],
];

/** With lists of its own, so that the machine's settings stay as they are. */
function downloadSource(dir) {
  for (const folder of ['parts', 'lists/partial']) mkdirSync(join(dir, folder), { recursive: true });
  const files = ['/etc/apt/sources.list', ...readdirSync(SOURCES).map((name) => join(SOURCES, name))];
  for (const [index, file] of files.filter(existsSync).entries()) {
    const text = readFileSync(file, 'utf8').replace(/^(Types: )?deb(?=\s)/gm, '$1deb-src');
    writeFileSync(join(dir, 'parts', `${index}.${file.split('.').at(-1)}`), text);
  }
  const places = { 'Etc::sourceparts': 'parts', 'Etc::sourcelist': 'none', 'State::lists': 'lists', Cache: 'cache' };
  const apt = ['apt-get', '-qq', ...Object.entries(places).map(([key, path]) => `-oDir::${key}=${join(dir, path)}`)];
  run([...apt, 'update']);
  run([...apt, 'source', '--download-only', 'git'], { cwd: dir });
  const archive = readdirSync(dir).find((name) => /\.orig\.tar\.\w+$/.test(name));
  run(['tar', '--extract', '--strip-components=1', '--file', archive], { cwd: dir });
}

/** Gives the folders of its programs and of their libraries. */
export function buildWindowsGit() {
  const [bin, source] = [join(ROOT, '.cache/wine-git/bin'), join(ROOT, '.cache/wine-git/source')];
  const curl = join(fromConda('wine-curl', ['libcurl'], 'win-64'), 'Library');
  const folders = [bin, join(curl, 'bin')];
  if (existsSync(join(bin, 'git-remote-http.exe'))) return folders;
  console.log('Compiling git for Windows');
  rmSync(source, { recursive: true, force: true });
  downloadSource(source);
  for (const folder of [bin, join(source, 'headers')]) mkdirSync(folder, { recursive: true });
  for (const name of HEADERS) writeFileSync(join(source, 'headers', name), `#include <${name.toLowerCase()}>\n`);
  symlinkSync(join(curl, 'include/curl'), join(source, 'headers/curl'));
  const withCurl = ['CURL_CONFIG=true', `CURL_LDFLAGS=${join(curl, 'lib/libcurl.lib')}`];
  const programs = ['git.exe', 'git-remote-http.exe'];
  run(['make', '--silent', `--jobs=${availableParallelism()}`, ...SETTINGS, ...withCurl, ...programs], { cwd: source });
  copyFileSync(join(source, 'git.exe'), join(bin, 'git-upload-pack.exe'));
  for (const name of programs) copyFileSync(join(source, name), join(bin, name));
  rmSync(source, { recursive: true });
  return folders;
}
