// What the tests need of each language, from the files in `languages/`. Each may export:
//
//   packages    Programs or files, each with the package of Debian and Ubuntu that holds it
//   provide()   Installs anything else into `.cache`, and gives the variables by which the tests find it
//   lint()      The commands of its usual linter. It throws where that isn't installed.
import { readdirSync } from 'node:fs';

const names = readdirSync(new URL('languages', import.meta.url)).map((file) => file.replace('.mjs', ''));

export const LANGUAGES = await Promise.all(
  names.map(async (name) => ({ name, ...(await import(`./languages/${name}.mjs`)) })),
);

export function provideAll() {
  for (const { provide } of LANGUAGES) provide?.();
}
