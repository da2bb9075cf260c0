import { join } from 'node:path';
import { fromConda } from '../conda.mjs';
import { capture } from '../shell.mjs';

const programs = () => join(fromConda('workflows', ['actionlint', 'zizmor', 'act']), 'bin');

export const packages = { ip: 'iproute2', unshare: 'util-linux', unzip: 'unzip' };

export const provide = () => ({ PERFBOT_TEST_WORKFLOW_TOOLS: programs() });

/** The tests check those that `perfbot init --action` writes. */
export function lint() {
  const files = capture(['git', 'ls-files', '.github/workflows']).split('\n');
  return [
    [join(programs(), 'actionlint'), ...files],
    [join(programs(), 'zizmor'), '--offline', '--quiet', ...files, 'action.yml'],
  ];
}
