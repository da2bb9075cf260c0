import type { Tool } from '@perfbot/harnesses';
import type { StepSandbox } from '@perfbot/sandbox';
import type { Search } from './search.js';

/** Prints a line for each: the tool's number, whether it is the default, its home and its description. */
function searchScript({ programs: [program], plugins, search }: Tool, index: number, isDefaultEnough: boolean): string {
  const homeOf = (path: string): string => `dirname "$(dirname "$(readlink -f "${path}")")"`;
  const homes = [
    ...(search?.homes ?? []),
    ...plugins.flatMap((plugin) => [
      `"\${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/${plugin}/*`,
      `"\${MISE_DATA_DIR:-\${XDG_DATA_HOME:-$HOME/.local/share}/mise}"/installs/${plugin}/*`,
    ]),
  ];
  const describe = search?.describe ?? `"$home/bin/${program}" --version`;
  const first = `
    show() { home=$2; [ -d "$home" ] && said=$({ ${describe}; } 2>&1) && printf '${index}\\t%s\\t%s\\t%s\\n' "$1" "$home" "$(echo $said)" >&4; }
    if command -v ${program}; then show default "$(${search?.defaultHome ?? homeOf(`$(command -v ${program})`)})"; fi`;
  if (isDefaultEnough) return first;
  return `${first}
    for one in ${homes.join(' ')}; do show other "$one"; done
    echo "$PATH" | tr : '\\n' | while read -r bin; do [ ! -x "$bin/${program}" ] || show other "$(${homeOf(`$bin/${program}`)})"; done`;
}

export async function searchPosix(sandbox: StepSandbox, tools: Tool[], isDefaultEnough: boolean): Promise<Search> {
  const searches = tools.flatMap((tool, index) => (tool.search ? searchScript(tool, index, isDefaultEnough) : []));
  const script = ['exec >/dev/null 2>&1', 'echo "$PATH" >&4', ...searches, 'true'].join('\n');
  const [path = '', ...lines] = (await sandbox.run({ command: ['sh', '-c', script], env: {} })).split('\n');
  const found = lines.map((line) => {
    const [index, kind, home = '', description = ''] = line.split('\t');
    return { tool: tools[Number(index)], home, description, isDefault: kind === 'default' };
  });
  return { path, found };
}
