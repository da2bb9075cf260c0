import semver from 'semver';
import { firstVersion, inRange, MAX_VERSION_LENGTH, type Pin, type Tool, under, versionPin } from '../toolchain.js';
import { rangeOf } from './versions.js';

export const USUAL_VERSION = '3.13';
export const SUPPORTED = '>=3.8';
/** For an image: the nearest to the usual one that will do. */
const MINORS = [13, 12, 11, 10, 9, 8, 14, 15, 16];

function requiredPin(pyproject: string): Pin | null {
  const written = /^(?:requires-)?python *= *["']([^"'\n]+)/m.exec(pyproject)?.[1]?.slice(0, MAX_VERSION_LENGTH);
  const range = written && rangeOf(written);
  const minor = MINORS.find((one) => range && semver.intersects(range, `3.${one}`));
  return range && minor
    ? { version: range, choose: (installed) => inRange(installed, range), tag: `3.${minor}` }
    : null;
}

export const PYTHON: Tool = {
  name: 'Python',
  programs: ['python3', 'python', 'pip', 'pip3', 'pytest'],
  plugins: ['python'],
  pinFiles: { '.python-version': (text) => versionPin(firstVersion(text).replace(/^cpython[-@]|\s.*/g, '')) },
  required: { file: 'pyproject.toml', read: requiredPin },
  search: {
    defaultHome: "python3 -c 'import sys; print(sys.prefix)'",
    homes: [
      under('PYENV_ROOT', '$HOME/.pyenv', 'versions/*'),
      under('XDG_DATA_HOME', '$HOME/.local/share', 'uv/python/*'),
      '"$RUNNER_TOOL_CACHE"/Python/*/*',
    ],
    windows: { program: 'python', homes: ['%RUNNER_TOOL_CACHE%/Python/*/*', '%LOCALAPPDATA%/Programs/Python/*'] },
  },
  variables: (installation, pin) => ({
    // With that, pyenv's shims take the first Python on the path.
    PYENV_VERSION: 'system',
    // The build may prefer another Python on the path, which has the packages.
    PERFBOT_PYTHON_VERSIONS:
      pin.choose([installation]).length === 0 ? '*' : (semver.validRange(pin.version) ?? installation.version),
  }),
  images: (tag) => [`python:${tag}`],
};
