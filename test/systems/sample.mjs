// `node test/systems/sample.mjs [PART...]`: runs the built `perfbot run` in plain processes, on any system, and checks what
// it says. The project's workflow does so on all three, and `infra/dev/wine/main.mjs` under Wine.
import { PARTS } from './parts.mjs';
import { runParts } from './run-parts.mjs';

await runParts(PARTS);
