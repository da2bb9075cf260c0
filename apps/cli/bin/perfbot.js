#!/usr/bin/env node
// Committed, so that `npm ci` can link the command before anything is built.
import '../dist/main.js';
