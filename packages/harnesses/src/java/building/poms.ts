// Which of a repository's Maven modules and profiles some benchmarks need.
import { posix } from 'node:path';
import { isIn } from './manifest.js';

/** The text of each `pom.xml`, by its folder. */
export type Poms = Map<string, string>;

export interface Reactor {
  /** The folders whose modules, with theirs, include all that is needed. */
  roots: string[];
  modules: string[];
  profiles: string[];
}

/** A profile that only runs the benchmarks is not wanted. */
const BRINGS_JMH = /jmh-core|jmh-generator-annprocess|<(?:source|\w*[sS]ourceDirectory)>[^<]{0,200}(?:jmh|bench)/;
const NOT_FOR_BUILDING = /release|deploy|publish|sign|native|coverage/i;

/** Maven's own elements have no attributes that matter here, and those that are read don't nest. */
function elements(xml: string, name: string): string[] {
  return xml
    .split(`<${name}>`)
    .slice(1)
    .map((rest) => rest.split(`</${name}>`, 1)[0]?.trim() ?? '');
}

function without(xml: string, ...names: string[]): string {
  return names.reduce((text, name) => cut(text, `<${name}>`, `</${name}>`), xml);
}

function cut(text: string, start: string, end: string): string {
  const [first = '', ...others] = text.split(start);
  return first + others.map((rest) => rest.split(end).slice(1).join(end)).join('');
}

export const withoutComments = (xml: string): string => cut(xml, '<!--', '-->');

const modulesIn = (xml: string, folder: string): string[] =>
  elements(xml, 'module').map((name) => posix.join(folder, name.replace(/\/?(pom\.xml)?$/, '')));

const withProperties = (xml: string): string =>
  xml.replace(/(?<=<artifactId>)\$\{([\w.-]+)\}/g, (whole, name: string) => elements(xml, name)[0] ?? whole);

const artifactOf = (xml: string): string | undefined =>
  elements(without(xml, 'parent', 'dependencies', 'build', 'profiles', 'reporting'), 'artifactId')[0];

export function reactorFor(wanted: string[], poms: Poms): Reactor {
  const profiles = new Set<string>();
  const reached = new Set<string>();
  const leadsToWanted = (folder: string): boolean => wanted.some((one) => isIn(folder, `${one}/`));
  function visit(folder: string): void {
    const xml = poms.get(folder);
    if (xml === undefined || reached.has(folder)) return;
    reached.add(folder);
    const all = elements(xml, 'profile').map((text) => ({ text, id: elements(text, 'id')[0] ?? '' }));
    const usable = all.filter(({ id }) => !NOT_FOR_BUILDING.test(id));
    const named = usable.filter(
      ({ text }) => modulesIn(text, folder).some(leadsToWanted) || (leadsToWanted(folder) && BRINGS_JMH.test(text)),
    );
    // Naming one profile switches off those that are active by default.
    const usual = all.filter(({ text }) => elements(text, 'activeByDefault')[0] === 'true');
    for (const { id } of named.length > 0 ? [...named, ...usual] : []) if (/^\w[\w.+-]*$/.test(id)) profiles.add(id);
    for (const text of [without(xml, 'profiles', 'build'), ...[...named, ...usual].map((one) => one.text)])
      modulesIn(text, folder).forEach(visit);
  }

  // A module that no other names may be meant to be built after `mvn install`, and so needs those that it depends on.
  const needed = wanted.flatMap((folder) => {
    const used = elements(without(withProperties(poms.get(folder) ?? ''), 'build'), 'dependency').map(
      (one) => elements(one, 'artifactId')[0],
    );
    const copies = [...poms].filter(([, xml]) => used.includes(artifactOf(xml) ?? ''));
    // Of two with one name, as for two platforms, the closer to the root is taken.
    const byName = new Map(copies.sort(([a], [b]) => b.length - a.length).map(([one, xml]) => [artifactOf(xml), one]));
    return [...byName.values()];
  });
  const modules = [...new Set([...wanted, ...needed])];
  const above = [...poms.keys()].filter((folder) => modules.some((one) => isIn(folder, `${one}/`)));
  const roots: string[] = [];
  for (const folder of above.sort((a, b) => a.length - b.length || (a === '.' ? -1 : 1))) {
    if (reached.has(folder)) continue;
    roots.push(folder);
    visit(folder);
  }
  return { roots, modules, profiles: [...profiles] };
}

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** One reactor for projects that have no common one. */
export function aggregatorOf(modules: string[]): string {
  const own = '<groupId>perfbot</groupId><artifactId>all</artifactId><version>1</version><packaging>pom</packaging>';
  const list = modules.map((one) => `<module>${escaped(one)}</module>`).join('');
  return `<project><modelVersion>4.0.0</modelVersion>${own}<modules>${list}</modules></project>`;
}
