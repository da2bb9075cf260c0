import type { StepSandbox } from '@perfbot/sandbox';
import { shell } from '../../common/shell.js';
import { FOLDER } from '../paths.js';

/** The three changes, and the two declarations that they need. */
const PATCHED_LINES = 5;

// The copy comes first on every include path. The checkout's own is patched too, since a source may name it by its path.
const PATCH = `[ -f "$2" ] || exit 0
copy=${FOLDER}/include/benchmark/$(basename "$2")
sed -f "$1/runner/patch-header.sed" "$2" > "$copy.new"
[ "$(grep -c perfbot_ "$copy.new")" = ${PATCHED_LINES} ] || exit 0
mv "$copy.new" "$copy"
case $(realpath "$2") in "$PWD/${FOLDER}"/*) ;; "$PWD"/*) cp "$copy" "$2";; esac
echo patched`;

const FIND = `-E -x c++ - <<'END' | sed -nE 's,^# [0-9]+ "(.*/benchmark/(benchmark|state)[.]h)".*,\\1,p' | sort -u
#include <benchmark/benchmark.h>
END`;

/** Says whether the header that the compiler finds is of a release whose loop is known. */
export async function patchHeader(sandbox: StepSandbox, compiler: string): Promise<boolean> {
  const headers = (await shell(sandbox, `${compiler} ${FIND}`)).split('\n');
  for (const header of headers) if (await shell(sandbox, PATCH, sandbox.folders.tools, header)) return true;
  return false;
}
