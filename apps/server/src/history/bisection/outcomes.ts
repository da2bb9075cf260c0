// What a bisection has found, with the server's own candidates and steps in it.
import type * as bot from '@perfbot/bot';
import type { BisectionStep, Candidate } from '../../store/index.js';

export type ReportedStep = BisectionStep & bot.Step;
export type FoundChange = bot.FoundChange<ReportedStep>;
export type SeriesOutcome = bot.SeriesOutcome<Candidate, ReportedStep>;
