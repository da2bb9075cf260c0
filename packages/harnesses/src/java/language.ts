import type { Language } from '../language.js';
import { suggest } from './discovery.js';
import { syntax } from './syntax.js';
import { JAVA } from './toolchain.js';

export const language: Language = {
  ...syntax,
  toolchain: [JAVA],
  suggest,
  hostVariables: /^(JAVA_HOME|SDKMAN_\w+)$/,

  async networkVariables({ proxy }) {
    const options = (kind: string): string =>
      `-D${kind}.proxyHost=${proxy?.hostname} -D${kind}.proxyPort=${proxy?.port}`;
    return { ...(proxy && { JAVA_TOOL_OPTIONS: `${options('http')} ${options('https')}` }) };
  },
};
