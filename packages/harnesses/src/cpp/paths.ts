import { isOwnCode } from '../common/repository-files.js';

/** All that the build adds to a checkout. */
export const FOLDER = '.perfbot/cpp';

/** Where C++ projects keep other people's code. */
export const VENDORED = [
  ...['third_party', 'third-party', 'thirdparty', '3rdparty', '3rd_party', '3rd-party', '3rd', 'vendor', 'vendored'],
  ...[
    'extern',
    'external',
    'externals',
    'ext',
    'deps',
    '_deps',
    'dependencies',
    'subprojects',
    'submodules',
    'node_modules',
  ],
];
const IN_VENDORED = new RegExp(`(^|/)(${VENDORED.join('|')}|google[_-]?bench(mark)?)/`, 'i');

export const isOwn = (path: string): boolean => !path.startsWith('/') && isOwnCode(path) && !IN_VENDORED.test(path);
export const isCMakeLists = (path: string): boolean => /(^|\/)CMakeLists\.txt$/.test(path);

/** From the root's down, each with its last slash. */
export const foldersAbove = (path: string): string[] =>
  [...path.matchAll(/^|(?<=\/)/g)].map(({ index }) => path.slice(0, index));

export const withoutComments = (cmake: string): string => cmake.replace(/#\[\[[\s\S]*?(\]\]|$)|#.*/g, '');
