import { expect, test } from 'vitest';
import { discover } from './discovery.js';

const BENCHMARK = 'import org.openjdk.jmh.annotations.*;\nclass A {\n  @Benchmark\n  void a() {}\n}';
const STATE = 'import org.openjdk.jmh.annotations.*;\n@State(Scope.Thread) class A {}';

async function found(files) {
  let reads = 0;
  const [first] = await discover({ paths: Object.keys(files), read: async (path) => ++reads && files[path] });
  return { globs: first?.suite.benchmarks[0].jmh, image: first?.suite.image, reads };
}
const many = (count, path, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [path.replace('#', n), text]));

test('a source set or a module of benchmarks is taken whole, in few reads', async () => {
  const { globs, reads } = await found({
    'pom.xml': '',
    'core/src/main/java/A.java': '',
    'core/src/jmh/java/Helper.java': '',
    'core/src/jmh/java/Put.java': BENCHMARK,
    ...many(300, 'microbench/src/main/java/A#Benchmark.java', BENCHMARK),
    'perf/src/main/java/Load.java': 'class Load {}',
  });
  expect(globs).toEqual(['core/src/jmh/**/*.{java,kt}', 'microbench/src/main/**/*.{java,kt}']);
  expect(reads).toBeLessThan(10);
});

test.each(['src/main/java/bench', 'benchmarks/src/main/java'])(
  'the code under test in %s is never taken',
  async (folder) => {
    const { globs } = await found({
      'pom.xml': 'jmh-core',
      [`${folder}/Text.java`]: 'class Text {}',
      [`${folder}/Speed.java`]: BENCHMARK,
      [`${folder}/Data.java`]: STATE,
      [`${folder}/Heir.java`]: 'class Heir extends Speed {}',
    });
    expect(globs).toEqual(['Data', 'Heir', 'Speed'].map((name) => `${folder}/${name}.java`));
  },
);

test('among many sources, names lead the way, and speak for those that are not read', async () => {
  const { globs, reads } = await found({
    'pom.xml': 'jmh-core',
    ...many(500, 'src/main/java/A#.java', ''),
    ...many(100, 'src/test/java/vendor/A#Benchmark.java', BENCHMARK),
  });
  expect([globs.length, reads]).toEqual([100, 80]);
});

test.each([
  { 'src/jmh/java/A.java': BENCHMARK },
  { 'pom.xml': 'jmh', 'src/it/a/pom.xml': '', 'src/it/a/src/jmh/java/A.java': BENCHMARK },
  { 'pom.xml': 'jmh', 'src/test/resources/ABenchmark.java': BENCHMARK },
  { 'pom.xml': 'jmh', 'third_party/a/src/jmh/java/A.java': BENCHMARK },
  { 'pom.xml': '', 'src/main/java/ABenchmark.java': 'import com.google.caliper.Benchmark;\n@Benchmark' },
])('no suite for %j', async (files) => {
  expect((await found(files)).globs).toBeUndefined();
});

test('Gradle without a wrapper needs its own image', async () => {
  const files = { 'build.gradle.kts': '', 'src/jmh/kotlin/A.kt': BENCHMARK };
  expect([(await found(files)).image, (await found({ ...files, gradlew: '' })).image]).toEqual([
    'gradle:jdk21',
    undefined,
  ]);
});
