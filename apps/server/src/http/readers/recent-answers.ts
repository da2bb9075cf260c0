/** Asks each question at most once in a while, however many callers want it. A failure is an answer too. */
export class RecentAnswers<Answer> {
  readonly #answers = new Map<string, { answer: Promise<Answer>; at: number }>();

  constructor(private readonly lifeMs: number) {}

  get(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    const now = Date.now();
    for (const [key, { at }] of this.#answers) {
      // The oldest come first.
      if (now - at < this.lifeMs) break;
      this.#answers.delete(key);
    }
    const known = this.#answers.get(question) ?? { answer: ask(), at: now };
    this.#answers.set(question, known);
    return known.answer;
  }

  forget(question: string): void {
    this.#answers.delete(question);
  }
}
