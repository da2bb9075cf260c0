import { escapeText } from '@perfbot/report';
import { counted, example } from './formatting.js';

/** `error` is the parser's Markdown. */
export function mistake(error: string): string {
  return `${error}\n\nNothing was run. Write the command in a new comment: an edit starts nothing.`;
}

export function notAllowed(): string {
  return (
    "Sorry, you can't give me commands here. That takes write access to the repository, unless whoever operates me " +
    'has decided otherwise. A maintainer can post the command for you. I say this only once in a thread.'
  );
}

export function deniedTeamMissing(): string {
  return "Nothing was run: my operator's list of who may not give commands names a team that I can't find, so I can't tell who may.";
}

export function nothingToRerun(name: string): string {
  return `This thread has no run to repeat. ${example(name, 'help')} shows how to start one.`;
}

/** `reason` is the forge's, where the fault was not the bot's own. */
export function couldNotProcess(reason: string | null): string {
  const cause = reason === null ? "The fault is mine, and the operator's log has the details." : escapeText(reason);
  return `I couldn't deal with this command, and nothing was run. Please post it again.\n\n${cause}`;
}

export function unreadCommandsNote(count: number): string {
  return `I read only the first command of a comment, so ${counted(count, 'more command')} went unread.`;
}
