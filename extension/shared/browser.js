// What differs between Firefox and the browsers built on Chromium.

export const IS_FIREFOX = chrome.runtime.getURL("").startsWith("moz-extension:");

/** The narrowest pattern that covers a server. Firefox matches nothing if given a port. */
export function hostPattern(server, path = "/*") {
  const { protocol, host, hostname } = new URL(server);
  return `${protocol}//${IS_FIREFOX ? hostname : host}${path}`;
}
