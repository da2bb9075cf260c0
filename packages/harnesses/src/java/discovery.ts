import { posix } from 'node:path';
import { argument, type Part, type Source, sourcesWith, suitesOf, within } from '../common/command-suite.js';
import { literalGlob } from '../common/repository-files.js';
import { quoted } from '../common/shell.js';
import type { FindSuites } from '../language.js';

const OUTPUT = 'perfbot-jmh.json';
const FLAGS = `-f 1 -wi 2 -w 1s -i 2 -r 1s -rf json -rff ${OUTPUT}`;
const MAVEN = 'mvn -B -Dmaven.repo.local="$HOME/.m2/repository" -DskipTests';
const GOALS = 'package dependency:copy-dependencies';
const CLASS_PATH = "'target/classes:target/test-classes:target/dependency/*'";

const isIn = (folder: string, path: string): boolean => folder === '.' || path.startsWith(`${folder}/`);

export const suggest: FindSuites = async (files) => {
  const poms = await sourcesWith(files, /(^|\/)pom\.xml$/, /^/);
  const scripts = await sourcesWith(files, /(^|\/)build\.gradle(\.kts)?$/, /me\.champeau\.(gradle\.)?jmh|plugins\.jmh/);
  if (scripts.length === 0 && !poms.some(({ text }) => text.includes('jmh-core'))) return [];
  const sources = await sourcesWith(files, /\.(java|kt)$/, /^import (static )?org\.openjdk\.jmh\.annotations\./m);

  /** Only a project with sources of its own has benchmarks. Others just pass the dependency on. */
  function partOf({ folder }: Source, build: string, launch: string): Part[] {
    const own = sources.filter(({ path }) => isIn(posix.join(folder, 'src'), path)).map(({ path }) => path);
    const output = literalGlob(posix.join(folder, OUTPUT));
    const benchmark = { run: within(folder, `java ${launch} ${FLAGS}`), format: 'jmh', output };
    return own.length > 0 ? [{ name: folder, build: [build], files: own, benchmark }] : [];
  }

  const ofMaven = poms.flatMap((pom) => {
    const isModule =
      files.paths.includes('pom.xml') &&
      poms.some(({ text }) => text.includes(`${posix.basename(pom.folder)}</module>`));
    const build = isModule
      ? `${MAVEN} -pl ${argument(pom.folder)} -am ${GOALS}`
      : within(pom.folder, `${MAVEN} ${GOALS}`);
    return partOf(pom, build, `-cp ${CLASS_PATH} org.openjdk.jmh.Main`);
  });
  const gradle = files.paths.includes('gradlew') ? 'sh gradlew' : 'gradle';
  const ofGradle = scripts.flatMap((script) =>
    partOf(
      script,
      `${gradle} --no-daemon -g "$HOME/.gradle" -p ${quoted(`./${script.folder}`)} jmhJar`,
      '-jar build/libs/*-jmh.jar',
    ),
  );
  return [...suitesOf('jmh', 'maven:3-eclipse-temurin-21', ofMaven), ...suitesOf('jmh', 'gradle:jdk21', ofGradle)];
};
