import { basename } from 'node:path';
import { firstVersion, MAX_VERSION_LENGTH, type Pin, type Tool, under, versionPin } from '../toolchain.js';

/** SDKMAN's short names for those whose `java -version` says something else. */
const VENDORS: Record<string, string> = { amzn: 'corretto', ms: 'microsoft', graalce: 'graalvm', openjdk: 'open' };

/** Such as `21`, `1.8`, `temurin-21.0.2+13` or `21.0.2-tem`. */
function javaPin(written: string): Pin | null {
  const [, before = '', number = '', after = ''] =
    /^(?:([a-z]+)[\w-]*?-)?(\d+(?:\.\d+){0,2})[^-]*(?:-([a-z]+))?/i.exec(written.slice(0, MAX_VERSION_LENGTH)) ?? [];
  const pin = versionPin(number.replace(/^(1\.)?8\b.*/, '1.8'));
  if (!pin) return versionPin(written);
  const name = (before || after).toLowerCase();
  const vendor = VENDORS[name] ?? name;
  return {
    version: written,
    tag: /^(|open|tem|temurin)$/.test(vendor) ? number.replace(/^1\.|\..*/g, '') : null,
    choose: (installed) => [
      ...installed.filter(({ home }) => basename(home) === written),
      ...pin.choose(installed).filter(({ description }) => description.toLowerCase().includes(vendor)),
    ],
  };
}

export const JAVA: Tool = {
  name: 'Java',
  programs: ['java', 'javac', 'gradlew', 'mvnw'],
  plugins: ['java'],
  pinFiles: {
    '.java-version': (text) => javaPin(firstVersion(text)),
    '.sdkmanrc': (text) => javaPin(/^[ \t]*java[ \t]*=[ \t]*([^\s#]+)/m.exec(text)?.[1] ?? ''),
  },
  pinOf: javaPin,
  search: {
    defaultHome: "java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p' | sed 's|/jre$||'",
    homes: [
      under('SDKMAN_DIR', '$HOME/.sdkman', 'candidates/java/*'),
      '"$HOME"/.jenv/versions/*',
      '"$HOME"/.jdks/*',
      '/usr/lib/jvm/*',
      '/Library/Java/JavaVirtualMachines/*/Contents/Home',
    ],
    describe: '"$home/bin/java" -version',
  },
  variables: ({ home }) => ({ JAVA_HOME: home }),
  images: (tag) => [`eclipse-temurin:${tag}`],
};
