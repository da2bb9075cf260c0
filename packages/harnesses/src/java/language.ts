import type { Language } from '../language.js';
import { discover } from './discovery.js';
import { javaHarness } from './harness.js';
import { syntax } from './syntax.js';
import { JAVA } from './toolchain.js';

/** From 3.9 on, Maven heeds the JVM's proxy only with these. The second is that of Maven 4. */
const MAVEN_OPTIONS = ['connector.http', 'transport.apache'].map((name) => `-Daether.${name}.useSystemProperties=true`);

function proxyOptions({ hostname, port }: URL): string {
  const ofJvm = ['http', 'https'].map((kind) => `-D${kind}.proxyHost=${hostname} -D${kind}.proxyPort=${port}`);
  return [...ofJvm, ...MAVEN_OPTIONS].join(' ');
}

export const language: Language = {
  ...syntax,
  toolchain: [JAVA],
  harness: javaHarness,
  discover,
  frameworks: ['JMH'],
  hostVariables: /^(JAVA_HOME|SDKMAN_\w+|MAVEN_(ARGS|OPTS|USER_HOME)|GRADLE_(OPTS|USER_HOME))$/,
  registry: { id: 'maven', variable: 'PERFBOT_MAVEN_REPOSITORY' },

  outputSigns: {
    outOfMemory: [/java\.lang\.OutOfMemoryError: (Java heap space|GC overhead)/],
    noise: [
      /^Picked up JAVA_TOOL_OPTIONS/,
      /^\[INFO\]/,
      /^\[ERROR\] *($|-> \[Help|\[Help \d|To see the full|Re-run Maven|For more information|After correcting| +mvn <args>)/,
      /^(\* Try:|> Run with --|> Get more help)/,
    ],
  },

  networkVariables: async ({ proxy, mirror, caBundle }) => ({
    ...(proxy && { JAVA_TOOL_OPTIONS: proxyOptions(proxy) }),
    ...(mirror && { PERFBOT_MAVEN_MIRROR: mirror, MVNW_REPOURL: mirror.replace(/\/$/, '') }),
    ...(caBundle && { PERFBOT_CA_BUNDLE: caBundle }),
  }),
};
