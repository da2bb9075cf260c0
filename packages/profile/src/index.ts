export { profileTotalOf, rowsOf } from './launching/profile-total.js';
export { ProfilingSandboxes } from './launching/profiling-sandboxes.js';
export type { ProfileSubject } from './launching/subject.js';
export { summariseProfile } from './launching/summarise.js';
export { takeProfile } from './launching/take-profile.js';
