// Sends saves to the account that they were made for, and tries again until they arrive.

import { currentAccount, isSameAccount } from "../shared/account.js";
import { asApiError, call, lookUp, read } from "../shared/api.js";
import { changes, fieldsOf, hasTag, rebase } from "../shared/fields.js";
import { discard, keep, keptPage, keptSavesOf, noteProblem } from "../shared/outbox.js";
import { showKept } from "./badge.js";

const RETRY = "retry";

/**
 * Keeps the save first, so that closing the popup or the browser cannot lose it. `replaces` is the
 * id of an earlier version, which is never reused: its success would discard this one.
 */
export async function save({ replaces, ...draft }, html) {
  const { token, ...owner } = draft.owner;
  const kept = { ...draft, owner, added: draft.added ?? new Date().toISOString() };
  await keep(kept, html);
  await scheduleRetry();
  if (replaces) await discard(replaces);
  return oneAtATime(async (account) => {
    if (isSameAccount(owner, account)) return attempt(account, kept);
    return { problem: { kind: "disconnected", message: `${owner.name} is no longer connected.` } };
  });
}

/** Makes no request unless a save is waiting. Refused saves wait for the user. */
export function sendKept(refusedToo = false) {
  return oneAtATime(async (account) => {
    const isDue = ({ problem }) => refusedToo || problem?.kind !== "refused";
    const due = (await keptSavesOf(account)).filter(isDue);
    if (!due.length) return;
    try {
      // A server that does not know the token may be another one, and gets to see nothing.
      await read(account, "/api/user/profile/");
    } catch (error) {
      for (const { id } of due) await noteProblem(id, problemOf(error));
      return;
    }
    for (const kept of due) await attempt(account, kept);
  });
}

function scheduleRetry() {
  return chrome.alarms.create(RETRY, { periodInMinutes: 1 });
}

function oneAtATime(send) {
  return navigator.locks.request("sending", async () => {
    const account = await currentAccount();
    const outcome = await send(account);
    const mayPass = ({ problem }) => !problem || problem.kind === "unreachable";
    if ((await keptSavesOf(account)).some(mayPass)) await scheduleRetry();
    else await chrome.alarms.clear(RETRY);
    await showKept();
    return outcome;
  });
}

async function attempt(account, kept) {
  try {
    const stored = kept.editing && (await lookUp(account, kept.url));
    const outcome = await (stored ? edit(account, kept, stored) : add(account, kept));
    await discard(kept.id);
    return outcome;
  } catch (error) {
    const problem = problemOf(error);
    await noteProblem(kept.id, problem);
    return { problem };
  }
}

function problemOf(error) {
  const { kind, message, field } = asApiError(error);
  return { kind, message, field };
}

async function add(account, { id, url, added, fields }) {
  const body = { url, ...fields, merge: true, date_added: added };
  const html = await keptPage(id);
  try {
    await call(account, "POST", "/api/bookmarks/", { ...body, html });
    return {};
  } catch (error) {
    // A proxy's limit on size is often 1 MB. It may cost the page's text, but not the bookmark.
    if (!html || (error.status !== 413 && error.field !== "html")) throw error;
    await call(account, "POST", "/api/bookmarks/", body);
    return { withoutPage: true };
  }
}

/** Merging could neither remove a tag nor stop sharing, so an edit sends its changes. */
async function edit(account, { base, fields }, stored) {
  const wanted = rebase(base, fields, fieldsOf(stored));
  // It may have been shared since, but this was typed into a form that said private.
  const addsTag = fields.tag_names.some((name) => !hasTag(base.tag_names, name));
  if (!fields.shared && (addsTag || fields.title !== base.title)) wanted.shared = false;
  const changed = changes(stored, wanted);
  // A title that came from a captured page is shown to others once the user has submitted it.
  if (changed.shared && wanted.title === fields.title) changed.title = wanted.title;
  await call(account, "PATCH", `/api/bookmarks/${stored.id}/`, changed);
  return {};
}
