export * from './distribution.js';
export * from './outcome.js';
export * from './profile.js';
export * from './readings.js';
export * from './report.js';
export * from './request.js';
export * from './sample.js';
