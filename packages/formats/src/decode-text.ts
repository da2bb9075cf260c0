// The build bundles this file, since installing the library would warn on Node 20.18.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or UTF-16 by its byte-order mark. A byte that is neither becomes U+FFFD. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);
