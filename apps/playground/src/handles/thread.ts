import {
  addComment,
  addLineComment,
  addReview,
  deleteComment,
  editComment,
  type LineCommentOptions,
} from '../actions/comments.js';
import { mergePull, reopenPull } from '../actions/pulls.js';
import { closeThread, editThread, lockThread } from '../actions/threads.js';
import { commentPage, threadPage } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { Account, CommentRecord, Post, PullRecord, Review, ThreadRecord } from '../model/records.js';
import { requireWrite } from '../model/roles.js';
import { found } from '../refusal.js';
import type { Comment, MergeMethod, Reaction } from '../types.js';
import { type Actor, actAs } from './act-as.js';

/** An issue or a pull request. Its fields are always current. */
export class Thread<R extends ThreadRecord = ThreadRecord> {
  constructor(
    protected readonly model: Model,
    protected readonly record: R,
  ) {}

  get number(): number {
    return this.record.number;
  }

  get url(): string {
    return threadPage(this.model, this.record);
  }

  get author(): string {
    return this.record.author.login;
  }

  get title(): string {
    return this.record.title;
  }

  get body(): string {
    return this.record.body;
  }

  get labels(): string[] {
    return this.record.labels.map(({ name }) => name);
  }

  get state(): 'open' | 'closed' {
    return this.record.closedAt ? 'closed' : 'open';
  }

  comment({ as, body }: Actor & { body: string }): Promise<Comment> {
    return this.act(as, (person) => this.snapshot(addComment(this.model, this.record, person, body)));
  }

  /** For any kind of comment. Its author may, and anyone with write access. */
  editComment({ as, id, body }: Actor & { id: number; body: string }): Promise<Comment> {
    return this.act(as, (person) => {
      const comment = this.changeable(this.find(id), person);
      editComment(this.model, comment, person, body);
      return this.snapshot(comment);
    });
  }

  /** Deletes the earlier versions from a comment's history. Who made them and when stays. */
  deleteEdits({ as, id }: Actor & { id: number }): Promise<void> {
    return this.act(as, (person) => {
      for (const edit of this.changeable(this.find(id), person).edits.slice(0, -1)) edit.deletedAt = new Date();
    });
  }

  deleteComment({ as, id }: Actor & { id: number }): Promise<void> {
    return this.act(as, (person) => deleteComment(this.model, this.changeable(this.find(id), person), person));
  }

  edit({ as, ...edit }: Actor & { title?: string; body?: string }): Promise<void> {
    return this.act(as, (person) => editThread(this.model, this.changeable(this.record, person), person, edit));
  }

  unlock({ as }: Actor): Promise<void> {
    return this.act(as, (person) => {
      requireWrite(person, this.record.repository);
      this.record.locked = false;
    });
  }

  /** From then on, only people with write access can comment. The App gets 403. */
  lock({ as }: Actor): Promise<void> {
    return this.act(as, (person) => lockThread(this.model, this.record, requireWrite(person, this.record.repository)));
  }

  close({ as }: Actor): Promise<void> {
    return this.act(as, (person) => closeThread(this.model, this.changeable(this.record, person), person));
  }

  /** Comments of every kind as they are now, oldest first. */
  comments(): Comment[] {
    return this.record.comments.map((comment) => this.snapshot(comment));
  }

  /** The reactions to a comment, or with no id to the opening text. */
  reactions(commentId?: number): Reaction[] {
    const post = commentId === undefined ? this.record : this.find(commentId);
    return post.reactions.map(({ user, content }) => ({ user: user.login, content }));
  }

  protected act<T>(login: string, action: (person: Account) => T | Promise<T>): Promise<T> {
    return actAs(this.model, login, this.record.repository, action);
  }

  protected snapshot(comment: CommentRecord): Comment {
    return {
      id: comment.id,
      kind: comment.detail.kind,
      author: comment.author.login,
      body: comment.body,
      history: [...comment.edits.slice(0, -1).map(({ body }) => body), comment.body],
      url: commentPage(this.model, comment),
      createdAt: comment.createdAt,
    };
  }

  private find(id: number): CommentRecord {
    const comment = this.record.comments.find((candidate) => candidate.id === id);
    return found(comment, `#${this.number} has no comment ${id}`);
  }

  protected changeable<P extends Post>(post: P, person: Account): P {
    if (post.author !== person) requireWrite(person, this.record.repository);
    return post;
  }
}

export class PullRequest extends Thread<PullRecord> {
  get headSha(): string {
    return this.record.pull.head.sha;
  }

  reviewComment({ as, ...comment }: Actor & LineCommentOptions): Promise<Comment> {
    return this.act(as, (person) => this.snapshot(addLineComment(this.model, this.record, person, comment)));
  }

  review({ as, body, state = 'commented' }: Actor & { body: string; state?: Review['state'] }): Promise<Comment> {
    return this.act(as, (person) => this.snapshot(addReview(this.model, this.record, person, { body, state })));
  }

  reopen({ as }: Actor): Promise<void> {
    return this.act(as, (person) => reopenPull(this.model, this.changeable(this.record, person), person));
  }

  /** Resolves with the base branch's new tip. */
  merge({ as, method = 'merge' }: Actor & { method?: MergeMethod }): Promise<string> {
    return this.act(as, (person) =>
      mergePull(this.model, this.record, requireWrite(person, this.record.repository), method),
    );
  }
}
