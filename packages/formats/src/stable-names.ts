// Takes out of names what differs from run to run, or from checkout to checkout, so that two sides' names match.

const GAP = '…';
const VARYING: RegExp[] = [
  // Addresses: Python's, Go's, and those that are too long for 32 bits but are no round number or mask.
  /(?<=[ _]at[ _]0x)[\da-f]{6,16}(?![\da-z])/gi,
  /(?<=0x)(?:c0[\da-f]{8}|(?![\da-f]?[0f]+(?![\da-z]))(?:0{4})?[\da-f]{9,12})(?![\da-z])/gi,
  // Java's Object.toString, for a class, an array or a lambda.
  /(?<=(?:\b[A-Z][\w$]{0,200};?|\/0x…|\/\d{1,10})@)[\da-f]{5,8}(?![\w.])/g,
  /(?<=\$\$Lambda\$)\d+(?:\/\d+(?=@))?/g,
  // A UUID of the random kind, and a port that the system picked.
  /(?<![\da-f])[\da-f]{8}-[\da-f]{4}-[47][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}/gi,
  /(?<=(?:localhost|127\.0\.0\.1|\[::1?\]):)(?:3[2-9]|[4-6]\d)\d{3}(?!\d)/g,
];

const TEMPORARY_PATH = /(?<=(?:\/tmp|\/dev\/shm|\/var\/folders\/\w{2}\/\w{1,40}\/T|\\Temp)[\\/])[\w.\\/-]+/g;
/** The random end of a name from mktemp, Python, Rust, pytest, and Go or Java. */
const RANDOM_END =
  /(?<=^tmp\.)[A-Za-z\d]{6,10}$|(?<=^tmp)\w{8}(?=$|\.)|(?<=^\.tmp)\w{6}$|(?<=^pytest-)\d+$|(?<!\d)(?!\d{1,3}0{5})\d{7,20}(?=$|\.tmp$)/;
/** What mkdtemp and its like add to a prefix. It may also be a word. */
const POSSIBLE_END = /(?<=[-_.])(?:[A-Za-z\d]{6}|[a-z\d_]{8}|[A-Za-z\d]{10})$/;
const WORD = /^[A-Z]?[a-z_]*\d*$|^\d+[A-Za-z]{1,3}$/;

/** Gives each of a file's names its stable form. `checkout` becomes a dot. */
export function stableNames(names: string[], checkout = ''): (name: string) => string {
  const withoutCheckout = checkoutRemover(checkout);
  const forms = [...new Set(names)].map((name) => {
    const plain = VARYING.reduce((text, pattern) => text.replace(pattern, GAP), withoutCheckout(name));
    return { name, sure: withoutTemporary(plain, false), likely: withoutTemporary(plain, true) };
  });
  // An ending that could be a word stays where it is all that tells two names apart.
  const meanings = new Map<string, Set<string>>();
  for (const { sure, likely } of forms) meanings.set(likely, (meanings.get(likely) ?? new Set<string>()).add(sure));
  const stable = new Map(
    forms.map(({ name, sure, likely }) => [name, meanings.get(likely)?.size === 1 ? likely : sure]),
  );
  return (name) => stable.get(name) ?? name;
}

function withoutTemporary(name: string, evenWords: boolean): string {
  const stable = (part: string, offset: number): string =>
    RANDOM_END.test(part)
      ? part.replace(RANDOM_END, GAP)
      : part.replace(POSSIBLE_END, (end) => (!WORD.test(end) || (evenWords && offset === 0) ? GAP : end));
  return name.replace(TEMPORARY_PATH, (path) => path.replace(/[^\\/]+/g, stable));
}

function checkoutRemover(checkout: string): (name: string) => string {
  const parts = checkout.split(/[\\/]/).map((part) => part.replace(/[^\w]/g, '\\$&'));
  while (parts.at(-1) === '') parts.pop();
  if (parts.length === 0) return (name) => name;
  // Not within a longer path, such as that of a folder beside it.
  const folder = (own: string[]): RegExp => new RegExp(`(?<![\\w.-])${own.join('[\\\\/]')}(?![\\w.-])`, 'g');
  // With no container, each side has its own temporary folder beside its checkout.
  const [path, temporary] = [folder(parts), folder([...parts.slice(0, -1), 'tmp'])];
  return (name) => name.replace(path, '.').replace(temporary, parts.length > 1 ? '/tmp' : '$&');
}
