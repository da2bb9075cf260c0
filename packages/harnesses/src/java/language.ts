import type { Language } from '../language.js';
import { jmhSuites } from './discovery.js';
import { JAVA } from './toolchain.js';

export const java: Language = {
  name: 'Java',
  toolchain: [JAVA],
  suggest: jmhSuites,
  hostVariables: /^(JAVA_HOME|SDKMAN_\w+)$/,

  async networkVariables({ proxy }) {
    const options = (kind: string): string =>
      `-D${kind}.proxyHost=${proxy?.hostname} -D${kind}.proxyPort=${proxy?.port}`;
    return { ...(proxy && { JAVA_TOOL_OPTIONS: `${options('http')} ${options('https')}` }) };
  },
};
