/** The mention comes last and in mid-line, where no other bot takes it for a command of its own. */
export function signReply(
  text: string,
  login: string | null,
  links: { page?: string; log?: string | null; manual: string; expireOn?: string },
): string {
  const page = links.page ? [`[Details](${links.page})`] : [];
  const log = links.log ? [`[Log](${links.log})`, ...(links.expireOn ? [`kept until ${links.expireOn}`] : [])] : [];
  return `${text}\n\n${[...(login === null ? [] : [`cc @${login}`]), ...page, ...log, `[Manual](${links.manual})`].join(' · ')}`;
}
