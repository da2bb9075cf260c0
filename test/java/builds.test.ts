// Real Maven and Gradle. JMH can't be installed, so a library stands where a project would name it.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { moduleOf, readManifest } from '../../packages/harnesses/src/java/building/manifest.js';
import { javaHarness } from '../../packages/harnesses/src/java/harness.js';
import { BUILD_TOOLS, checkout, proxiedRepository, taskFor } from './scene.js';

const LIBRARY = {
  'lib/src/main/java/demo/Text.java': 'package demo; public class Text { public static String own = "own"; }',
};
const SPEED = `package demo; public class Speed {
  public static void main(String[] none) { System.out.print(org.apache.commons.lang3.StringUtils.reverse(Text.own)); } }`;

/** Runs the file's class from a moved checkout, with the tool's cache gone. */
async function runMoved(sandbox, path) {
  const { folder, classPath } = moduleOf(path, (await readManifest(sandbox)).modules);
  const moved = `${sandbox.folders.work}-moved`;
  renameSync(sandbox.folders.work, moved);
  rmSync(sandbox.folders.scratch, { recursive: true });
  const elsewhere = checkout({});
  const script = 'cd "$1"; java -cp "$2" demo.Speed >&4';
  return [folder, await elsewhere.run({ command: ['sh', '-c', script, 'run', moved, classPath.join(':')] })];
}

test.skipIf(!BUILD_TOOLS)(
  "Maven builds what the benchmarks need, through the proxy, with the commit's own library",
  async () => {
    const named = (group, name, version) =>
      `<groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>`;
    const project = (rest) => `<project><modelVersion>4.0.0</modelVersion>${rest}</project>`;
    const parent = `<parent>${named('demo', 'parent', 1)}</parent>`;
    const plugin = (name, version, rest = '') =>
      `<plugin>${named('org.apache.maven.plugins', `maven-${name}-plugin`, version)}${rest}</plugin>`;
    const enforcer = plugin(
      'enforcer',
      0,
      '<executions><execution><goals><goal>enforce</goal></goals></execution></executions>',
    );
    const sandbox = checkout(
      {
        ...LIBRARY,
        mvnw: '#!/bin/sh\necho Downloading\nexit 1\n',
        'pom.xml': project(`${named('demo', 'parent', 1)}<packaging>pom</packaging>
        <properties><maven.compiler.release>11</maven.compiler.release></properties>
        <modules><module>lib</module><module>unrelated</module></modules>
        <build><plugins>${plugin('compiler', '3.10.1')}${plugin('resources', '3.3.0')}${enforcer}</plugins></build>`),
        'lib/pom.xml': project(`${parent}<artifactId>lib</artifactId>`),
        'unrelated/pom.xml': project(`${parent}<artifactId>unrelated</artifactId>`),
        'unrelated/src/main/java/A.java': 'broken',
        // No other module names it, and it asks for a published version.
        'my bench/pom.xml': project(`${parent}<artifactId>bench</artifactId><dependencies>
        <dependency>${named('demo', 'lib', '0.9')}<scope>system</scope><systemPath>/lib.jar</systemPath></dependency>
        <dependency>${named('org.apache.commons', 'commons-lang3', 'debian')}<scope>test</scope></dependency></dependencies>
        <build><plugins>${plugin(
          'install',
          0,
          `<executions><execution><phase>validate</phase><goals><goal>install-file</goal></goals>
        <configuration>${named('demo', 'lib', '0.9')}</configuration></execution></executions>`,
        )}</plugins></build>`),
        'my bench/src/test/java/demo/Speed.java': SPEED,
        'my bench/src/test/java/demo/New.java': 'package demo; class New { int a = Text.added; }',
      },
      { ...(await proxiedRepository()), PATH: `${BUILD_TOOLS}:${process.env.PATH}` },
    );
    const task = taskFor(['my bench/**/*.java']);
    await javaHarness.build(sandbox, task);

    const [{ program }] = await javaHarness.runner.files.compile(sandbox, task, [
      'my bench/src/test/java/demo/New.java',
    ]);
    expect(program).toMatchObject({
      code: 'missing-api',
      excerpt: expect.stringMatching(/^my bench.*symbol[\s\S]*added/),
    });
    expect(existsSync(join(sandbox.folders.scratch, '.m2/repository/demo/lib/1'))).toBe(false);
    expect(await runMoved(sandbox, 'my bench/src/test/java/demo/Speed.java')).toEqual(['my bench', 'nwo']);
  },
);

test.skipIf(!BUILD_TOOLS)(
  "Gradle builds a source set with the commit's own library, where its wrapper and its toolchain are not to be had",
  async () => {
    const sandbox = checkout(
      {
        ...LIBRARY,
        gradlew: '#!/bin/sh\nexit 1\n',
        'settings.gradle': "include 'lib'",
        'lib/build.gradle': `apply plugin: 'java'
        group = 'demo'
        repositories { mavenCentral() }
        java.toolchain.languageVersion = JavaLanguageVersion.of(9)
        sourceSets { jmh }
        dependencies { jmhImplementation 'demo:lib:0.9', 'org.apache.commons:commons-lang3:debian' }`,
        'lib/src/jmh/java/demo/Speed.java': SPEED,
        'lib/src/test/java/A.java': 'broken',
      },
      await proxiedRepository(),
    );
    await javaHarness.build(sandbox, taskFor(['lib/src/jmh/**/*.java']));
    expect(await runMoved(sandbox, 'lib/src/jmh/java/demo/Speed.java')).toEqual(['lib', 'nwo']);
  },
);
