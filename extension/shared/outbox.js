// Keeps each save in the browser until the server has acknowledged it.
//
// A save is { id, owner, url, added, base, fields, editing, problem }. `base` is what the form
// held before the user changed it, and `problem` the last ApiError's kind and message. A captured
// page has a key of its own, so that listing the saves does not load it.

import { isSameAccount, stored } from "./account.js";

export function keptSaves() {
  return stored("outbox", []);
}

export async function keptSavesOf(account) {
  return (await keptSaves()).filter((save) => isSameAccount(save.owner, account));
}

export function keptPage(id) {
  return stored(pageKey(id));
}

export function keep(save, html) {
  const page = html ? { [pageKey(save.id)]: html } : {};
  return update((saves) => [...saves, save], page);
}

export function noteProblem(id, problem) {
  return update((saves) => saves.map((save) => (save.id === id ? { ...save, problem } : save)));
}

export async function discard(id) {
  await update((saves) => saves.filter((save) => save.id !== id));
  await chrome.storage.local.remove(pageKey(id));
}

function pageKey(id) {
  return `page ${id}`;
}

/** The popup, the options page and the background all write, and storage has no transactions. */
function update(change, beside = {}) {
  return navigator.locks.request("outbox", async () => {
    await chrome.storage.local.set({ outbox: change(await keptSaves()), ...beside });
  });
}
