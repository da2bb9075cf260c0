// Which runs an action is about: `cancel 3`, `cancel runs 3, 4`, `cancel all` and `rerun 3`.
import type { Action } from './command.js';
import { codeSpan, Refusal } from './refusal.js';
import type { Keyword } from './word-reader.js';

const NUMBER = /^#?[1-9]\d{0,8}\b/;

export class RunNumbers {
  readonly #numbers = new Set<number>();
  #saidRun = false;
  #saidAll = false;

  /** Takes a word that names runs. `actions` are those before it, and `next` is the word after it. */
  take({ typed, name, dashes }: Keyword, actions: ReadonlySet<Action>, next: () => string): boolean {
    if (actions.has('status') && NUMBER.exec(name)?.[0] === name)
      throw new Refusal(`\`status\` shows the whole queue, and takes no number. Remove ${codeSpan(typed)}.`);
    const action = (['cancel', 'rerun'] as const).find((one) => actions.has(one));
    if (!action || (dashes > 0 && name !== 'all')) return false;
    if (name === 'all' && action === 'cancel') this.#saidAll = true;
    else if (/^runs?$/.test(name) && NUMBER.test(next())) this.#saidRun = true;
    else if (NUMBER.exec(name)?.[0] === name) this.#add(typed, name, action);
    else return this.#saidAll ? /^(runs|jobs)$/.test(name) : name === 'and' && this.#numbers.size > 0;
    return true;
  }

  /** None stands for the action's usual choice. */
  of(action: Action): number[] {
    const numbers = action === 'help' ? [] : [...this.#numbers];
    if (this.#saidAll && numbers.length > 0) throw new Refusal("`cancel` takes `all` or runs' numbers. Keep one.");
    if (action === 'rerun' && numbers.length > 1) throw new Refusal('`rerun` repeats one run. Keep one number.');
    return numbers;
  }

  #add(typed: string, name: string, action: Action): void {
    const number = Number(name.replace('#', ''));
    if (name.startsWith('#') && !this.#saidRun) {
      const choices = `\`${action} ${number}\` or \`${action} -pr ${number}\``;
      throw new Refusal(`${codeSpan(typed)} may be a run or a pull request. Write ${choices}.`);
    }
    this.#numbers.add(number);
  }
}
