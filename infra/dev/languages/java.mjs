import { join } from 'node:path';
import { fromConda } from '../conda.mjs';
import { capture, ROOT } from '../shell.mjs';

const PLUGINS = '/usr/share/maven-repo/org/apache/maven/plugins';

/** The tests serve the distribution's Maven repository. Its compiler plug-in reads a pom of JUnit's. */
export const packages = {
  javac: 'default-jdk-headless',
  '/usr/share/maven/lib': 'maven',
  [`${PLUGINS}/maven-compiler-plugin`]: 'libmaven-compiler-plugin-java',
  [`${PLUGINS}/maven-resources-plugin`]: 'libmaven-resources-plugin-java',
  '/usr/share/maven-repo/org/junit/junit-bom': 'junit5',
};

export const provide = () => ({ PERFBOT_TEST_JAVA_TOOLS: join(fromConda('java', ['gradle=9.3', 'maven=3.9']), 'bin') });

export function lint() {
  capture(['javac', '-version']);
  const sources = capture(['git', 'ls-files', 'packages/*.java']).split('\n');
  const checks = ['-Xlint:all,-path,-options', '-Werror', '-source', '8', '-target', '8', '-proc:none'];
  const places = ['-cp', '/usr/share/maven/lib/*', '-d', join(ROOT, '.cache/java-lint')];
  return [['javac', '-J-XX:TieredStopAtLevel=1', ...checks, ...places, ...sources]];
}
