// The options page: connects the extension to a server, and shows how things stand.

import {
  chosenServer,
  connectAddress,
  currentAccount,
  forgetAccount,
  presetServer,
  stored,
  watchConnectPage,
} from "../shared/account.js";
import { revoke } from "../shared/api.js";
import { hostPattern } from "../shared/browser.js";
import { applyTheme, byId, say } from "../shared/page.js";
import { downloadKeptSaves, showKeptSaves } from "./kept.js";
import { findServer, typedAddress } from "./server.js";

const preset = await presetServer();

async function show() {
  const account = await currentAccount();
  applyTheme(await stored("profile"));
  byId("connection-heading").textContent = account
    ? `Connected as ${account.name}`
    : "Connect to your server";
  byId("connect").textContent = account ? "Connect again" : "Connect";
  byId("connect").classList.toggle("primary", !account);
  byId("disconnect").hidden = !account;
  await showKeptSaves();
}

async function connect() {
  const url = typedAddress(byId("server").value);
  if (!url) throw new Error("Enter the server's address, such as https://bookmarks.example.org.");
  // Firefox asks only if nothing was awaited since the click.
  if (!(await chrome.permissions.request({ origins: [hostPattern(url)] }))) {
    throw new Error(`Folkmark needs your permission to reach ${url.host}.`);
  }
  try {
    const server = await findServer(url);
    byId("server").value = server;
    if (server !== (await chosenServer())) await disconnect();
    await chrome.storage.local.set({ server });
    await watchConnectPage();
    await chrome.tabs.create({ url: connectAddress(server) });
  } finally {
    if (!preset) await dropOtherHosts();
  }
}

/** The browser forgets the token first, so that a silent server cannot keep it connected. */
async function disconnect() {
  const account = await currentAccount();
  await forgetAccount();
  if (!account || (await revoke(account))) return;
  const { host } = new URL(account.server);
  const advice = "Revoke “Browser extension” in your settings there.";
  say("error", `Disconnected, but ${host} could not be told to end the token. ${advice}`);
}

/** A mistyped host, or the server before this one, is no longer the extension's business. */
async function dropOtherHosts() {
  const [{ origins }, server] = await Promise.all([chrome.permissions.getAll(), chosenServer()]);
  const others = origins.filter((origin) => !server || origin !== hostPattern(server));
  if (others.length) await chrome.permissions.remove({ origins: others });
}

byId("connection").onsubmit = (event) => {
  event.preventDefault();
  say("error", null);
  connect().catch((error) => say("error", error.message));
};
byId("disconnect").onclick = disconnect;
byId("send").onclick = () => chrome.runtime.sendMessage({ kind: "send kept", refusedToo: true });
byId("download").onclick = downloadKeptSaves;
chrome.storage.local.onChanged.addListener(show);

Object.assign(byId("server"), { value: (await chosenServer()) ?? "", readOnly: Boolean(preset) });
byId("preset-hint").hidden = !preset;
const [{ shortcut }] = await chrome.commands.getAll();
byId("shortcut").textContent = shortcut;
byId("with-shortcut").hidden = !shortcut;
await show();
byId("main").hidden = false;
byId(byId("server").value ? "connect" : "server").focus();
