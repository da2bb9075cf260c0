import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { inProject } from '../repository.mjs';

/** Keeps every figure. The function that it returns measures only what the journal doesn't hold yet. */
export function openJournal(resumes, name) {
  const file = inProject(`.cache/${name}.jsonl`);
  mkdirSync(inProject('.cache'), { recursive: true });
  if (!resumes || !existsSync(file)) writeFileSync(file, '');
  const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
  const known = new Map(lines.map((line) => Object.values(JSON.parse(line))));
  return async (id, measure) => {
    if (known.has(id)) return known.get(id);
    console.error(`${new Date().toLocaleTimeString()} ${id}`);
    const found = await measure();
    appendFileSync(file, `${JSON.stringify({ id, found })}\n`);
    return found;
  };
}
