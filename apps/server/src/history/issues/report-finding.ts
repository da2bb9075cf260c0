import { readCulprit, triageOf } from '@perfbot/bot';
import type { IssueSettings } from '@perfbot/config';
import type { IssueChange, IssueText } from '@perfbot/forge';
import type { Context } from '../../context.js';
import { issueText } from '../../messages/issue.js';
import { alsoFound, recovered } from '../../messages/issue-updates.js';
import { ofFinding } from '../../outbox/marker.js';
import type { Change } from '../../store/findings.js';
import type { Finding, Store } from '../../store/index.js';
import { gatherIssueContent, type IssueContent } from './issue-content.js';
import { isPublicAddress } from './public-address.js';

const DAY_MS = 86_400_000;

/** Undefined where the repository asks for no issues. */
type Settings = IssueSettings | undefined;

/** Files a finding, or brings its issue up to date. One that meets the daily cap stays due. */
export async function reportFinding(context: Context, id: number): Promise<void> {
  const { store, forges, configs } = context;
  const before = store.findings.get(id);
  const repository = store.repositories.get(before.repositoryId);
  const config = await configs.recent(repository);
  // While the configuration is broken, nobody knows whether to file.
  if (!config) return;
  const wished = config.config.history?.issues;
  const isNew = before.threadId === null;
  if (before.state === 'closed' || (isNew && !deservesIssue(store, before, wished))) {
    return store.findings.markTold(id, { wasSaid: false });
  }
  if (isNew && store.findings.countFiledSince(repository.id, Date.now() - DAY_MS) >= (wished?.['per-day'] ?? 0)) return;

  // The forge's proxy shows an image to anyone who has its address, and to nobody if it can't reach the server.
  const images = wished?.images ?? (!repository.isPrivate && (await isPublicAddress(context.settings.publicUrl)));
  const settings = wished && { ...wished, images };
  const culprit = before.doubt === null ? await readCulprit(forges.reader(repository), before.headCommit) : null;
  store.transaction(() => {
    const finding = store.findings.get(id);
    if (finding.headCommit !== before.headCommit || finding.state !== before.state) return;
    const content = gatherIssueContent(context, finding, culprit);
    const threadId = finding.threadId ?? store.threads.addIssue(repository.id);
    if (isNew) {
      store.findings.markFiled(id, threadId, Date.now());
      store.messages.add(
        threadId,
        { kind: 'issue', ...write(context, content, settings) },
        ofFinding(finding, 'issue'),
      );
    } else followUp(context, content, settings, threadId);
    if (culprit?.pull && finding.pull === null) {
      store.findings.setPull(id, culprit.pull.number);
      const pullThread = store.threads.ensure(repository, culprit.pull.number);
      const link = { kind: 'culprit', trackingThreadId: threadId, findingId: id } as const;
      store.messages.add(pullThread.id, link, ofFinding(finding, 'culprit'));
    }
    store.findings.markTold(id, { wasSaid: true });
  });
  context.changed();
}

/** An improvement that mends a regression is told of in that one's issue. */
function deservesIssue({ findings, branches }: Store, finding: Finding, settings: Settings): boolean {
  const isThere = branches.positionOf(finding.branchId, finding.headCommit) !== null;
  if (!settings || finding.state !== 'open' || !isThere) return false;
  if (finding.kind === 'regression') return true;
  const mendsNothing = ({ seriesId, headCommit }: Change): boolean =>
    findings.changesOfSeries(seriesId).every((one) => one.recoveredCommit !== headCommit);
  return settings.improvements && findings.changesOf(finding.id).some(mendsNothing);
}

function write({ store, links }: Context, content: IssueContent, settings: Settings): IssueText {
  const publish = settings?.images
    ? (svg: string): string => links.chart(store.findings.addChart(content.repository.id, svg))
    : null;
  return issueText(
    content,
    triageOf(
      settings,
      content.entries.map(({ series }) => series),
    ),
    { manual: links.manual, publish },
  );
}

function followUp(context: Context, content: IssueContent, settings: Settings, threadId: number): void {
  const { store } = context;
  const { finding, entries } = content;
  const fresh = entries.filter(({ change }) => change.told === null);
  if (fresh.length > 0) {
    const told = entries.filter((entry) => !fresh.includes(entry));
    const tagged = triageOf(
      settings,
      told.map(({ series }) => series),
    ).mention;
    const untagged = triageOf(
      settings,
      entries.map(({ series }) => series),
    ).mention.filter((name) => !tagged.includes(name));
    const body = alsoFound(content, fresh, told.length > 0 ? untagged : []);
    const update = { kind: 'follow-up', body, revised: write(context, content, settings), closes: false } as const;
    store.messages.add(threadId, update, ofFinding(finding, 'found', namesOf(fresh)));
  }

  const mended = entries.filter(({ change }) => change.recoveredCommit !== null && change.told !== 'recovered');
  if (mended.length === 0) return;
  const isGone = store.branches.positionOf(finding.branchId, finding.headCommit) === null;
  const body = recovered(content, mended, { isGone });
  const update = { kind: 'follow-up', body, revised: null, closes: finding.state === 'recovered' } as const;
  store.messages.add(threadId, update, ofFinding(finding, 'recovered', namesOf(mended)));
}

function namesOf(entries: IssueContent['entries']): string[] {
  return entries
    .map(({ series, change }) =>
      [series.suite, series.machine, series.benchmark, series.metric, change.recoveredCommit].join(),
    )
    .sort();
}

/** The forge is asked, because deliveries come out of order. */
export async function followIssue(context: Context, { repository, number }: IssueChange): Promise<void> {
  const finding = context.store.findings.findByIssue(repository.id, number);
  if (!finding) return;
  const { isOpen } = await context.forges.writer(repository).readIssue(number);
  context.store.findings.setClosed(finding.id, !isOpen);
  context.changed();
}
