import { basename } from 'node:path';
import semver from 'semver';
import { firstVersion, inRange, MAX_VERSION_LENGTH, type Pin, type Tool, under, versionPin } from '../toolchain.js';
import { withoutComments } from './building/poms.js';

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

/** The default JDK is kept where it will do. */
const within = (range: string, tag: number): Pin => ({
  version: range,
  tag: String(tag),
  choose: (installed) => inRange(installed, range),
});

/** A JDK compiles for no later release than its own, and has dropped the oldest. */
function releasePin(text: string, pattern: RegExp): Pin | null {
  const releases = [...text.matchAll(pattern)].map(([, release]) => Number(release));
  if (releases.length === 0) return null;
  const release = Math.min(...releases);
  if (release < 8) return release < 7 ? within('<12', 11) : within('<20', 17);
  return release > 8 ? within(`>=${release}`, release) : null;
}

const pomPin = (text: string): Pin | null =>
  releasePin(
    withoutComments(text).split('<profiles>', 1)[0] ?? '',
    /<(?:(?:maven\.compiler\.)?(?:release|source)|java\.version)>\s*(?:1\.)?(\d+)\s*</g,
  );

const scriptPin = (text: string): Pin | null => releasePin(text, /(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)\)/g);

/** Each release of Gradle, with the latest JDK of long-term support that runs it. */
const GRADLE_JDKS: [string, number][] = [
  ['<5', 8],
  ['<7.3', 11],
  ['<8.5', 17],
];

function wrapperPin(text: string): Pin | null {
  const version = semver.coerce(/gradle-(\d+\.\d+)/.exec(text)?.[1]);
  const [, jdk] = GRADLE_JDKS.find(([range]) => version && semver.satisfies(version, range)) ?? [];
  return jdk ? within(`<${jdk + 1}`, jdk) : null;
}

export const JAVA: Tool = {
  name: 'Java',
  programs: ['java', 'javac', 'gradlew', 'mvnw'],
  plugins: ['java'],
  pinFiles: {
    '.java-version': (text) => javaPin(firstVersion(text)),
    '.sdkmanrc': (text) => javaPin(/^[ \t]*java[ \t]*=[ \t]*([^\s#]+)/m.exec(text)?.[1] ?? ''),
  },
  required: [
    { file: 'gradle/wrapper/gradle-wrapper.properties', read: wrapperPin },
    { file: 'build.gradle', read: scriptPin },
    { file: 'build.gradle.kts', read: scriptPin },
    { file: 'pom.xml', read: pomPin },
  ],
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
  images: (tag) => [`maven:3-eclipse-temurin-${tag}`, `eclipse-temurin:${tag}`],
};
