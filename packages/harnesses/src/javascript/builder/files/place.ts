// A bundled module that asks where it is gets a variable that tells it, on a line that it already has.
import { BRIDGE } from '../../runner/files/settings.js';

const PLACE = '__perfbot_place';
const ASKS_PLACE = /import\.meta|__dirname|__filename|require\.(resolve|main)|__perfbot_place/;
/** esbuild would bundle every file that such a name could stand for, and find none whose extension is left out. */
const COMPUTED_IMPORT = /(?<![\w$.])(require|import)\((?=\s*(`\.\.?\/[^`]*\$\{|['"]\.\.?\/[^'"]*['"]\s*\+))/g;
const PROLOGUE = /^\uFEFF?(#!.*\n)?((\s|\/\/.*\n|\/\*[^*]*\*+([^/*][^*]*\*+)*\/)*['"]use strict['"];?)?/;
const PLACE_DECLARATION = new RegExp(`;const ${PLACE} = .*?"\\);`, 'g');

export const PLACE_DEFINITIONS = {
  'import.meta': `${PLACE}.meta`,
  __dirname: `${PLACE}.meta.dirname`,
  __filename: `${PLACE}.meta.filename`,
  'require.resolve': `${PLACE}.require.resolve`,
};

export const withoutPlaces = (quotedCode: string): string => quotedCode.replace(PLACE_DECLARATION, '');

/** For a script, whose launches can load anything. */
export const withLateImports = (source: string): string => source.replace(COMPUTED_IMPORT, `${PLACE}.$1(`);

/** Null for a module that doesn't ask. */
export function withPlace(source: string, path: string, isMain: boolean): string | null {
  if (!ASKS_PLACE.test(source)) return null;
  return source
    .replace(/\brequire\.main\s*([!=])==?\s*module\b/g, (_, sign) => String(isMain === (sign === '=')))
    .replace(PROLOGUE, (prologue) => `${prologue};const ${PLACE} = ${BRIDGE}.scopeOf(${JSON.stringify(path)});`);
}
