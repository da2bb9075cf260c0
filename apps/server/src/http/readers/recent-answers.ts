import { LRUCache } from 'lru-cache';

/** Long enough to spare a forge that is in trouble, and short enough for a person's second try to reach it. */
const FAILURE_MS = 1000;

/** Each question is asked at most once in a while, however many callers want it. */
export class RecentAnswers<Answer> {
  readonly #answers: LRUCache<string, Promise<Answer>>;

  constructor(
    seconds: number,
    private readonly failure: Answer,
  ) {
    // A life of 0 would be for ever.
    this.#answers = new LRUCache({ ttl: Math.ceil(seconds * 1000) || 1, ttlAutopurge: true });
  }

  get(question: string, ask: () => Promise<Answer>, afresh = false): Promise<Answer> {
    const answers = this.#answers;
    const known = afresh ? undefined : answers.get(question);
    if (known) return known;
    const asked: Promise<Answer> = ask().then((answer) => {
      if (answer === this.failure && answers.peek(question) === asked)
        answers.set(question, Promise.resolve(answer), { ttl: Math.min(answers.ttl, FAILURE_MS) });
      return answer;
    });
    answers.set(question, asked);
    return asked;
  }
}
