/** All that a build leaves in the checkout, but for compiled extensions. */
export const HOME = '.perfbot/python';
export const ENVIRONMENT = `${HOME}/venv`;
/** What the later steps must know of the build. */
export const BUILD_NOTE = `${HOME}/build.json`;

export const SKIPPED_FOLDERS = ['.perfbot', '.venv', '.tox', '.nox', 'site-packages', 'node_modules', '__pycache__'];
