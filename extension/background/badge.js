// Shows on the toolbar button how many saves have not reached the server.

import { keptSaves } from "../shared/outbox.js";
import { counted } from "../shared/page.js";

const COLOURS = { saved: "#0d6e66", waiting: "#8a5a00", stuck: "#a8321f" };
const FLASH_MS = 2000;

export async function showKept() {
  const problems = (await keptSaves()).map(({ problem }) => problem).filter(Boolean);
  const count = problems.length;
  const stuck = problems.some(({ kind }) => kind !== "unreachable");
  const title = chrome.runtime.getManifest().action.default_title;
  await chrome.action.setTitle({
    title: count ? `${title} (${counted(count, "save")} not sent yet)` : title,
  });
  await setBadge(count ? String(count) : "", stuck ? COLOURS.stuck : COLOURS.waiting);
}

export async function flashSaved() {
  await setBadge("✓", COLOURS.saved);
  setTimeout(showKept, FLASH_MS);
}

async function setBadge(text, color) {
  await chrome.action.setBadgeBackgroundColor({ color });
  await chrome.action.setBadgeText({ text });
}
