// The build step of apps/action.
import { bundleWhole } from './bundle-app.mjs';

await bundleWhole();
