import { CONFIG_PATH, StepError } from '@perfbot/contracts';
import { PROJECTS_SETTING } from './choose-projects.js';

const MISSING_PACKAGE =
  /error NU110[123]: Unable to find (?:a stable )?package ([\w.-]*\w)(?: with version \(([^)]+)\))?/g;
const SOURCES = "Add a source that has it to the repository's nuget.config, or name a mirror in PERFBOT_NUGET_SOURCE.";

/** Adds the cause and its setting to a failure of MSBuild. `guessed` counts the libraries that perfbot chose for a snippet. */
export function explainFailure(error: unknown, { guessed }: { guessed?: number }): unknown {
  if (!(error instanceof StepError) || error.reason !== 'error') return error;
  const fewer = `To build fewer than all ${guessed} library projects, list some under ${PROJECTS_SETTING}.`;
  const advice = [causeOf(error.excerpt, guessed === undefined), guessed && guessed > 1 ? fewer : ''];
  return new StepError([error.message, ...advice].filter(Boolean).join(' '), error.excerpt);
}

function causeOf(output: string, hasBenchmarks: boolean): string {
  const missing = [...output.matchAll(MISSING_PACKAGE)].map(([, name, range]) => (range ? `${name} (${range})` : name));
  if (missing.length > 0) return `No package source has ${[...new Set(missing)].join(', ')}. ${SOURCES}`;
  if (/error NU1301/.test(output))
    return "A package source doesn't answer. PERFBOT_NUGET_SOURCE names one to use in place of the repository's.";
  if (/error (NETSDK1045|CS9057|CS1617|CS8652)/.test(output))
    return 'It needs a newer .NET SDK: install that, or name an image that has it in PERFBOT_DOTNET_IMAGE.';
  if (
    hasBenchmarks &&
    /error CS\d+.*BenchmarkDotNet|error CS\d+.*'(Job|\w+Job(Attribute)?|RuntimeMoniker|I?\w*Config)'/.test(output)
  )
    return `perfbot builds it against its own version of BenchmarkDotNet. To keep the project's, make it a suite's command with \`run\` in ${CONFIG_PATH}.`;
  if (/error (CS2001|MSB3030|MSB3073|MSB4019)/.test(output))
    return `If it needs files or tools that another step provides, give that step as \`build\` in ${CONFIG_PATH}.`;
  return '';
}
