import { firstVersion, type Tool, under, versionPin } from '../toolchain.js';

export const PYTHON: Tool = {
  name: 'Python',
  programs: ['python3', 'python', 'pip', 'pip3', 'pytest'],
  plugins: ['python'],
  pinFiles: { '.python-version': (text) => versionPin(firstVersion(text).replace(/^cpython[-@]|\s.*/g, '')) },
  search: {
    defaultHome: "python3 -c 'import sys; print(sys.prefix)'",
    homes: [
      under('PYENV_ROOT', '$HOME/.pyenv', 'versions/*'),
      under('XDG_DATA_HOME', '$HOME/.local/share', 'uv/python/*'),
      '"$RUNNER_TOOL_CACHE"/Python/*/*',
    ],
  },
  // With that, pyenv's shims take the first Python on the path.
  variables: () => ({ PYENV_VERSION: 'system' }),
  images: (tag) => [`python:${tag}`],
};
