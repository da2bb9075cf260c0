import { existsSync } from 'node:fs';
import { appendFile, copyFile, realpath, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { type Git, GitError, type RunOptions } from './git.js';

export interface Signature {
  name: string;
  email: string;
  date: Date;
}

export interface GitCommit {
  sha: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}

export interface TreeEntry {
  type: 'file' | 'dir' | 'symlink' | 'submodule';
  sha: string;
  size: number;
  path: string;
}

// As on GitHub, any commit can be fetched by its id, and a forced push loses none.
const config = `[uploadpack]
  allowAnySHA1InWant = true
  allowFilter = true
[gc]
  auto = 0
[maintenance]
  auto = false
`;
export const INITIAL_BRANCH = 'main';
const logFields = ['%H', '%T', '%P', '%an', '%ae', '%at', '%cn', '%ce', '%ct', '%B'];
const typeOfMode: Record<string, TreeEntry['type']> = { '040000': 'dir', '120000': 'symlink', '160000': 'submodule' };

const READS = new Set('rev-parse rev-list for-each-ref merge-base log ls-tree cat-file diff-tree'.split(' '));
const MOVES_REFS = new Set(['update-ref', 'symbolic-ref']);
/** An option, or what names commits by their ids alone. */
const FIXED = /^(-(?!-(all|branches|tags|glob|exclude)).*|blob|(\.\.+|\^)?([\da-f]{40}(\.\.+|\^\{commit\})?)+)$/;
const newAnswers = (): LRUCache<string, Buffer> =>
  new LRUCache({ maxSize: 2 ** 22, sizeCalculation: (answer, key) => answer.length + key.length });

export class BareRepository {
  #answers = newAnswers();
  /** Those that no write can change. */
  readonly #lasting = newAnswers();
  /** Read once, and then kept current by `setRef`. */
  #branches: Promise<Map<string, string>> | undefined;

  private constructor(
    readonly git: Git,
    readonly dir: string,
  ) {}

  static async create(git: Git, dir: string): Promise<BareRepository> {
    await git.run(['init', '--quiet', '--bare', '--template=', `--initial-branch=${INITIAL_BRANCH}`, dir]);
    await appendFile(join(dir, 'config'), config);
    return new BareRepository(git, dir);
  }

  /** A fork has its own refs and shares its objects, so each side knows the other's commits by id. */
  async fork(dir: string): Promise<BareRepository> {
    const fork = await BareRepository.create(this.git, dir);
    await rm(join(dir, 'objects'), { recursive: true });
    await symlink(await realpath(join(this.dir, 'objects')), join(dir, 'objects'));
    if (existsSync(join(this.dir, 'shallow'))) await copyFile(join(this.dir, 'shallow'), join(dir, 'shallow'));
    const format = '--format=create %(refname) %(objectname)';
    const input = await this.bytes(['for-each-ref', format, 'refs/heads', 'refs/tags']);
    await fork.text(['update-ref', '--stdin'], { input });
    return fork;
  }

  /** A server asks the same things again and again, and starting git is most of what an answer costs. */
  async bytes(args: string[], options?: RunOptions): Promise<Buffer> {
    const run = (): Promise<Buffer> => this.git.run(['--git-dir', this.dir, ...args], options);
    if (MOVES_REFS.has(args[0] ?? '')) return run().finally(() => (this.#answers = newAnswers()));
    if (!READS.has(args[0] ?? '')) return run();
    // A write that ends meanwhile replaces the whole cache, so that nobody finds this answer.
    const revisions = args.slice(1, args.includes('--') ? args.indexOf('--') : undefined);
    const isFixed = args[0] !== 'for-each-ref' && revisions.every((word) => FIXED.test(word));
    const [answers, key] = [isFixed ? this.#lasting : this.#answers, JSON.stringify([args, options])];
    const answer = answers.get(key) ?? (await run());
    answers.set(key, answer);
    return answer;
  }

  async text(args: string[], options?: RunOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** For the commands that answer "no" with their exit status. */
  async textOrNull(args: string[]): Promise<string | null> {
    try {
      return await this.text(args);
    } catch (error) {
      if (error instanceof GitError) return null;
      throw error;
    }
  }

  /** Takes names, ids, `~` and `^`. GitHub knows none of git's searches, ranges or reflogs. */
  async resolve(revision: string): Promise<string | null> {
    if (/^$|^[-^]|\.\.|[:{\0]/.test(revision)) return null;
    if ([...(await this.branches()).values()].includes(revision)) return revision;
    return this.textOrNull(['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
  }

  async branches(): Promise<Map<string, string>> {
    this.#branches ??= this.#readBranches();
    return new Map([...(await this.#branches)].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  async #readBranches(): Promise<Map<string, string>> {
    const listing = await this.text(['for-each-ref', '--format=%(objectname)%(refname:lstrip=2)', 'refs/heads']);
    const lines = listing.split('\n').filter(Boolean);
    return new Map(lines.map((line) => [line.slice(40), line.slice(0, 40)]));
  }

  async setRef(ref: string, sha: string | null): Promise<void> {
    await this.text(sha === null ? ['update-ref', '-d', ref] : ['update-ref', ref, sha]);
    const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
    if (branch && sha) (await this.#branches)?.set(branch, sha);
    else if (branch) (await this.#branches)?.delete(branch);
  }

  async setDefaultBranch(branch: string): Promise<void> {
    await this.text(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  }

  mergeBase(a: string, b: string): Promise<string | null> {
    return this.textOrNull(['merge-base', a, b]);
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return (await this.textOrNull(['merge-base', '--is-ancestor', ancestor, descendant])) !== null;
  }

  /** Newest first, and no parent before its children, whatever their dates say. */
  async commitIds(args: string[]): Promise<string[]> {
    return (await this.text(['rev-list', '--date-order', ...args])).split('\n').filter(Boolean);
  }

  async commits(ids: string[]): Promise<GitCommit[]> {
    if (ids.length === 0) return [];
    const format = `--format=${logFields.join('%x00')}`;
    const output = await this.text(['log', '-z', '--no-walk=unsorted', '--stdin', format], {
      input: `${ids.join('\n')}\n`,
    });
    const fields = output.split('\0').values();
    const next = (): string => fields.next().value ?? '';
    const signature = (): Signature => ({ name: next(), email: next(), date: new Date(Number(next()) * 1000) });
    return ids.map(() => ({
      sha: next(),
      tree: next(),
      parents: next().split(' ').filter(Boolean),
      author: signature(),
      committer: signature(),
      message: next().trimEnd(),
    }));
  }

  async commit(sha: string): Promise<GitCommit> {
    const [commit] = await this.commits([sha]);
    if (!commit) throw new Error(`No commit ${sha}`);
    return commit;
  }

  /** The entry at `path`, or with a closing slash the entries in it. `''` is the root folder. */
  async entries(commit: string, path: string): Promise<TreeEntry[]> {
    const listing = await this.text(['ls-tree', '-z', '--long', commit, '--', ...(path ? [path] : [])]);
    return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)/g)].map(
      ([, mode = '', sha = '', size, name = '']) => ({
        type: typeOfMode[mode] ?? 'file',
        sha,
        size: Number(size) || 0,
        path: name,
      }),
    );
  }
}
