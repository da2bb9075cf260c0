/** Why a command runs nothing. The message is Markdown, and becomes the reply. */
export class Refusal extends Error {}
