// Writes perfbot.schema.json from the built configuration package.
import { writeFileSync } from 'node:fs';
import { configJsonSchema } from '../../packages/config/dist/index.js';

writeFileSync(
  new URL('../../perfbot.schema.json', import.meta.url),
  `${JSON.stringify(configJsonSchema(), null, 2)}\n`,
);
