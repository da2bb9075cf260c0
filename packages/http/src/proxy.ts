// Node's own clients heed no proxy before 22.21, and then only when asked to.
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, request } from 'undici';

/** To a proxy, these name its own machine. */
const LOOPBACK = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

const direct = new Agent();
/** By their settings, which are read late, since the settings file may add them. */
const proxies = new Map<string, Dispatcher>();

/** `fetch`, by way of `HTTPS_PROXY` or `HTTP_PROXY` unless `NO_PROXY` names the host. */
export async function fetchByProxy(url: string, init: RequestInit = {}): Promise<Response> {
  const options = { ...init, headers: [...new Headers(init.headers)], dispatcher: dispatcherFor(url) };
  try {
    // Node's types describe the copy of this library that is built into it.
    return (await fetch(url, options as Parameters<typeof fetch>[1])) as unknown as Response;
  } catch (error) {
    throw firstCause(error);
  }
}

/** The outer errors say only that the request failed or was cancelled. */
function firstCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error && error.cause.message
    ? firstCause(error.cause)
    : error;
}

/** For a streamed body, of which `fetch` keeps a copy in memory in case it is redirected. */
export async function requestByProxy(
  url: string,
  options: Omit<Dispatcher.RequestOptions, 'origin' | 'path'>,
): Promise<Dispatcher.ResponseData> {
  return request(url, { ...options, dispatcher: dispatcherFor(url) });
}

function dispatcherFor(url: string): Dispatcher {
  if (LOOPBACK.test(new URL(url).hostname)) return direct;
  const settings = { httpProxy: proxyIn('http_proxy'), httpsProxy: proxyIn('https_proxy') };
  const key = JSON.stringify(settings);
  // Many proxies open tunnels only to port 443.
  const dispatcher = proxies.get(key) ?? new EnvHttpProxyAgent({ ...settings, proxyTunnel: false });
  proxies.set(key, dispatcher);
  return dispatcher;
}

/** As curl and git read it: the lower-case name comes first, and `http://` may be left out. */
function proxyIn(variable: string): string {
  const name = process.env[variable] ? variable : variable.toUpperCase();
  const value = process.env[name]?.trim();
  if (!value) return '';
  const address = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return address;
  // The value may hold a password.
  throw new Error(`${name} must be an http or https address, such as http://proxy.example.com:3128`);
}
