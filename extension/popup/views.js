// Switches between the popup's form and its messages.

import { byId, counted, say } from "../shared/page.js";

const CLOSE_MS = 800;
const FIELD_IDS = { title: "title", notes: "notes", tag_names: "tag-input" };

export const openOptions = () => chrome.runtime.openOptionsPage().then(() => window.close());

export function showForm() {
  byId("form").hidden = false;
  byId("tag-input").focus();
}

/** `action` is { label, run }. Without one, Enter closes the popup. */
export function showMessage(kind, heading, text, action = null) {
  byId("form").hidden = true;
  byId("state").hidden = true;
  byId("notice").hidden = true;
  Object.assign(byId("message"), { hidden: false, className: `message ${kind}` });
  byId("message-heading").textContent = heading;
  say("message-text", text);
  const button = byId("message-action");
  button.textContent = action?.label ?? "Close";
  button.classList.toggle("primary", Boolean(action));
  button.onclick = action?.run ?? (() => window.close());
  button.focus();
}

export function showSaved(title, { withoutPage }) {
  if (withoutPage) {
    showMessage("done", "Saved without its text", "The page is larger than the server accepts.");
  } else {
    showMessage("done", "Saved", title);
    setTimeout(() => window.close(), CLOSE_MS);
  }
}

export function showKept({ kind, message }) {
  const later = kind === "unreachable";
  const when = later ? "it is back" : "you connect again";
  const text = `${message} This save will be sent when ${when}.`;
  const action = later ? null : { label: "Connect again", run: openOptions };
  showMessage("kept", "Kept in this browser", text, action);
}

export function showRefusal({ message, field }) {
  say("error", message);
  const input = byId(FIELD_IDS[field]);
  input?.setAttribute("aria-invalid", "true");
  input?.focus();
}

export function clearRefusal() {
  say("error", null);
  for (const id of Object.values(FIELD_IDS)) byId(id).removeAttribute("aria-invalid");
}

export function showBookmark(bookmark) {
  const day = new Date(bookmark.date_added).toLocaleDateString([], { dateStyle: "medium" });
  say("state", `${bookmark.is_archived ? "Archived, saved" : "Saved"} ${day}`);
  byId("delete").hidden = false;
  byId("save-label").textContent = "Update";
}

/** A line about the connection, or else about saves that wait. */
export function showNotice(problem, waiting) {
  const text = problem
    ? `${problem.message} You can still save: it is sent later.`
    : waiting && `${counted(waiting, "save")} not sent yet.`;
  byId("notice").hidden = !text || byId("form").hidden;
  byId("notice-text").textContent = text || "";
  const action = problem?.kind === "disconnected" ? "Connect again" : waiting && "Review";
  say("notice-action", action);
}
