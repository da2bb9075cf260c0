import { describe, expect, test } from 'vitest';
import { errorsByFile } from './building/compiler-errors.js';
import { reactorFor } from './building/poms.js';
import { needsTests, projectsOf } from './building/projects.js';
import { benchmarksIn } from './compiling/compile-files.js';
import { snippetSource } from './compiling/snippet-source.js';
import { readStacks } from './profiling/flight-recorder.js';
import { JAVA } from './toolchain.js';

const profile = (id, rest) => `<profile><id>${id}</id>${rest}</profile>`;

test('the profiles that lead to a module or name JMH are active, with those that were by default', () => {
  const profiles = [
    profile('extra', '<module>tools</module>'),
    profile('usual', '<activeByDefault>true</activeByDefault>'),
    profile('release', '<module>tools</module>'),
    profile('docs', '<module>site</module>'),
  ];
  const poms = new Map([
    ['.', `<module>core</module><profiles>${profiles.join('')}</profiles>`],
    ['core', `<artifactId>core</artifactId><profiles>${profile('other', 'jmh-core')}</profiles>`],
    ['tools', '<module>bench/pom.xml</module>'],
    [
      'tools/bench',
      `<own>core</own><dependency><artifactId>\${own}</artifactId></dependency><profiles>${profile('speed', 'jmh-core')}${profile('run', 'org.openjdk.jmh.Main')}</profiles>`,
    ],
  ]);
  expect(reactorFor(['tools/bench'], poms)).toEqual({
    roots: ['.'],
    modules: ['tools/bench', 'core'],
    profiles: ['extra', 'usual', 'speed'],
  });
});

test.each([
  ['src/main/java/A.java', '<type>jar</type>', false],
  ['src/test/java/A.java', '', true],
  ['src/main/java/A.java', '<type>test-jar</type>', true],
  ['src/main/java/A.java', '<classifier>tests</classifier>', true],
])('whether Maven compiles tests for %s, with the dependency %j', (path, dependency, expected) => {
  expect(needsTests({ modules: ['.'], files: [path] }, new Map([['.', dependency]]))).toBe(expected);
});

test('a file is built by the nearest project, and by the tool that knows JMH', () => {
  const poms = new Map([
    ['.', ''],
    ['both', ''],
  ]);
  const scripts = new Map([
    ['g', ''],
    ['g/a', ''],
    ['both', 'jmh'],
  ]);
  const projects = projectsOf(['src/A.java', 'g/a/src/A.java', 'both/src/A.java'], { poms, scripts, settings: ['g'] });
  expect(projects.map(({ tool, folder }) => `${tool} ${folder}`)).toEqual(['maven .', 'gradle g', 'gradle both']);
});

test("each compiler's errors are sorted by file, once", () => {
  const maven = '[ERROR] /w/A.java:[1,2] cannot find symbol\n[ERROR]   symbol: b\n';
  const others = '/w/B.java:3: error: no\n/w/C.java:3: warning: old\ne: file:///w/D.kt:1:2 Unresolved reference';
  expect(Object.fromEntries(errorsByFile(maven + maven + others, '/w'))).toEqual({
    'A.java': 'A.java:[1,2] cannot find symbol\n  symbol: b',
    'B.java': 'B.java:3: error: no',
    'D.kt': expect.stringContaining('Unresolved'),
  });
});

test('a file has the benchmarks of its class, and not those of a namesake', () => {
  const all = ['a', 'x.a', 'b'].map((own) => ({ package: own, name: 'Put.Inner.run(v: 1.5)' }));
  expect(benchmarksIn('src/jmh/java/x/a/Put.java', all)).toEqual([all[1]]);
  expect(benchmarksIn('src/jmh/java/c/Put.java', all)).toEqual([]);
  expect(benchmarksIn('src/jmh/kotlin/Put.kt', [all[2]])).toEqual([all[2]]);
});

describe('a snippet', () => {
  test('of bare methods gets a class and imports, on the lines that it has', () => {
    const code = 'import a.Own;\n// class Text {\n@Benchmark int a() { return Text.a(Own.b, "Other"); }';
    const { name, text } = snippetSource(code, ['demo.Text', 'b.Own', 'c.Other', 'd.Benchmark']);
    expect(name).toBe('Snippet.java');
    expect(text.split('\n')[0]).toMatch(
      /^package snippet;.*annotations\.Benchmark;.* demo\.\*;import a\.Own; @.*class Snippet \{$/,
    );
    expect(text).not.toMatch(/import [bcd]\./);
    expect(text.split('\n')[2]).toBe(code.split('\n')[2]);
  });

  test('keeps its own package and class', () => {
    const { name, text } = snippetSource(
      'package demo;\n@Fork({}) public class Put { class State {} @Benchmark void a() {} }',
      [],
    );
    expect([name, text.match(/package \w+|class \w+|annotations\.\w+/g)]).toEqual([
      'Put.java',
      ['package demo', 'annotations.Benchmark', 'annotations.Fork', 'class Put', 'class State'],
    ]);
  });
});

test("a profile has the benchmark's frames and other threads', and not the set-ups or the runner", () => {
  const loop = 'a.jmh_generated.B_put_jmhTest.put_ss_jmhStub\tperfbot.Launch.main';
  const lines = [
    `1\ta.Map.lambda$grow$3\ta.B.put\t${loop}`,
    `2\ta.B.fill\t${loop}`,
    `3\t${loop}`,
    '4\tperfbot.Json.add',
    '5\ta.Pool.run',
  ];
  expect(readStacks(lines.join('\n'))).toEqual([
    { atNs: 1, frames: ['B.put', 'Map.lambda$grow'].map((name) => ({ name, file: 'a' })) },
    { atNs: 5, frames: [{ name: 'Pool.run', file: 'a' }] },
  ]);
});

test.each([
  ['pom.xml', '<maven.compiler.release>25</maven.compiler.release>', '>=25'],
  ['pom.xml', '<source>1.7</source><!-- <source>1.6</source> -->', '<20'],
  ['pom.xml', '<release>8</release><release>11</release>', undefined],
  ['build.gradle.kts', 'languageVersion = JavaLanguageVersion.of(25)', '>=25'],
  ['gradle/wrapper/gradle-wrapper.properties', 'distributionUrl=gradle-7.6.1-bin.zip', '<18'],
  ['gradle/wrapper/gradle-wrapper.properties', 'distributionUrl=gradle-8.10-bin.zip', undefined],
])('%s with %s needs a JDK of %s', (name, text, range) => {
  expect(JAVA.required.find(({ file }) => file === name).read(text)?.version).toBe(range);
});
