import { Session } from 'node:inspector';

const HOLDER = '__perfbotClosure';

interface Scope {
  description: string;
  object: Record<string, unknown>;
}

/** The variables that a function can see, short of the global ones. Only the inspector can tell. */
export function closureVariables(fn: object): Map<string, unknown> {
  const holder = { fn, scopes: {} as Record<number, Scope> };
  Object.defineProperty(globalThis, HOLDER, { value: holder, configurable: true });
  const session = new Session();
  session.connect();
  // A session within the process answers before `post` returns.
  session.post('Runtime.evaluate', { expression: `${HOLDER}.fn` }, (_, { result: { objectId = '' } }) => {
    session.post('Runtime.getProperties', { objectId, ownProperties: true }, (_, found) => {
      const scopes = found?.internalProperties?.find(({ name }) => name === '[[Scopes]]')?.value;
      const functionDeclaration = `(scopes) => { ${HOLDER}.scopes = scopes; }`;
      if (scopes) session.post('Runtime.callFunctionOn', { objectId, functionDeclaration, arguments: [scopes] });
    });
  });
  session.disconnect();
  const outerFirst = Object.values(holder.scopes)
    .filter(({ description }) => description !== 'Global')
    .reverse();
  return new Map(outerFirst.flatMap(({ object }) => Object.entries(object)));
}
