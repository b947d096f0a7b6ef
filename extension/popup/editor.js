// Saves, edits or deletes the bookmark of one page.

import { stored } from "../shared/account.js";
import { asApiError, call, lookUp, read } from "../shared/api.js";
import { BLANK, fieldsOf } from "../shared/fields.js";
import { discard, keptSavesOf } from "../shared/outbox.js";
import { applyTheme, byId } from "../shared/page.js";
import { capturePage } from "./capture.js";
import { Form } from "./form.js";
import * as views from "./views.js";

const SUGGESTIONS = 10;
const ALL_TAGS = 100_000;

export class Editor {
  #account;
  #url;
  #title;
  #html;
  #form;
  /** The id and date of this page's save that has not been sent, if there is one. */
  #kept = {};
  #editing = false;
  #bookmark = null;
  #problem = null;
  #suggesting = new AbortController();
  #busy = false;

  constructor(account, tab, url) {
    this.#account = account;
    this.#url = url;
    this.#title = titleOf(tab);
    this.#html = capturePage(tab);
    this.#form = new Form({
      onChange: () => this.#rememberDraft(),
      onTags: () => this.#suggest(),
      onSubmit: () => this.#once(() => this.#save()),
    });
    byId("delete").onclick = () => this.#once(() => this.#delete());
  }

  /** The form works at once. Each of the server's answers adds to it as it arrives. */
  async open() {
    const saves = await this.#restore();
    const suggested = this.#suggest();
    views.showForm();
    // A message starts the background script, which is not worth it with nothing to send.
    const sent = saves.length && chrome.runtime.sendMessage({ kind: "send kept" });
    await Promise.all([
      this.#ask(() => this.#lookUp(this.#kept.id && sent)),
      this.#ask(() => this.#readProfile()),
      this.#ask(() => this.#readTags(suggested)),
      sent && sent.then(() => this.#showNotice()),
    ]);
    byId("form").ariaBusy = "false";
  }

  get #draftKey() {
    return `draft ${this.#url}`;
  }

  /** Fills the form from what the browser holds, and returns the account's unsent saves. */
  async #restore() {
    const [profile, saves, drafts] = await Promise.all([
      stored("profile"),
      keptSavesOf(this.#account),
      chrome.storage.session.get(this.#draftKey),
    ]);
    const kept = saves.findLast(({ url }) => url === this.#url);
    const blank = { ...BLANK, title: this.#title, shared: profile?.share_by_default ?? false };
    const earlier = drafts[this.#draftKey] ?? kept;
    if (kept) this.#kept = { id: kept.id, added: kept.added };
    if (kept?.problem?.kind === "refused") views.showRefusal(kept.problem);
    this.#editing = earlier?.editing ?? false;
    this.#form.show({ ...blank, ...earlier?.base }, { ...blank, ...earlier?.fields });
    return saves;
  }

  /** A popup closes at any click beside it, such as one to copy a quotation for the notes. */
  #rememberDraft() {
    views.clearRefusal();
    chrome.storage.session.set({ [this.#draftKey]: this.#draft });
  }

  get #draft() {
    return { base: this.#form.base, fields: this.#form.fields, editing: this.#editing };
  }

  async #ask(request) {
    try {
      await request();
    } catch (error) {
      if (asApiError(error).kind === "refused") return views.showRefusal(error);
      this.#problem = error;
      await this.#showNotice();
    }
  }

  async #showNotice() {
    views.showNotice(this.#problem, (await keptSavesOf(this.#account)).length);
  }

  async #lookUp(after) {
    await after;
    this.#bookmark = await lookUp(this.#account, this.#url);
    if (!this.#bookmark || this.#busy) return;
    this.#editing = true;
    this.#form.rebase(fieldsOf(this.#bookmark));
    views.showBookmark(this.#bookmark);
    if (this.#bookmark.tag_names.length) await this.#suggest();
  }

  async #readProfile() {
    const profile = await read(this.#account, "/api/user/profile/");
    applyTheme(profile);
    if (!this.#editing) this.#form.rebase({ ...this.#form.base, shared: profile.share_by_default });
    await chrome.storage.local.set({ profile });
  }

  /**
   * They are stored so that completion works at once, and while the server is down. Thousands of
   * them would hold up the suggestions, so they are brought up to date after those.
   */
  async #readTags(after) {
    this.#form.tags.vocabulary = await stored("tags", []);
    await after;
    const { results } = await read(this.#account, "/api/tags/used/", { limit: ALL_TAGS });
    this.#form.tags.vocabulary = results;
    await chrome.storage.local.set({ tags: results });
  }

  async #suggest() {
    this.#suggesting.abort();
    const { signal } = (this.#suggesting = new AbortController());
    const html = await this.#html;
    const { title, tag_names: tags } = this.#form.fields;
    const body = { url: this.#url, title, tags, limit: SUGGESTIONS };
    const ask = (page) => call(this.#account, "POST", "/api/suggestions/", page, signal);
    try {
      const { results } = await ask({ ...body, html }).catch((error) => {
        if (error.status !== 413) throw error;
        return ask(body);
      });
      const note = tags.length ? "No other tag stands out." : "No tag stands out for this page.";
      if (!signal.aborted) this.#form.tags.suggest(results, note);
    } catch (error) {
      asApiError(error);
      if (!signal.aborted) this.#form.tags.suggest([], "No suggestions right now.");
    }
  }

  async #once(act) {
    if (this.#busy) return;
    this.#busy = true;
    byId("save").ariaDisabled = "true";
    views.clearRefusal();
    await act();
    byId("save").ariaDisabled = "false";
    this.#busy = false;
  }

  async #save() {
    this.#suggesting.abort();
    const replaces = this.#kept.id;
    this.#kept.id = crypto.randomUUID();
    const save = { ...this.#kept, ...this.#draft, replaces, owner: this.#account, url: this.#url };
    const html = await this.#html;
    chrome.storage.session.remove(this.#draftKey);
    const outcome = await chrome.runtime.sendMessage({ kind: "save", save, html });
    if (!outcome.problem) views.showSaved(save.fields.title, outcome);
    else if (outcome.problem.kind === "refused") views.showRefusal(outcome.problem);
    else views.showKept(outcome.problem);
  }

  async #delete() {
    try {
      await call(this.#account, "DELETE", `/api/bookmarks/${this.#bookmark.id}/`);
    } catch (error) {
      const { status, message } = asApiError(error);
      if (status !== 404) return views.showRefusal({ message: `Not deleted. ${message}` });
    }
    await Promise.all([discard(this.#kept.id), chrome.storage.session.remove(this.#draftKey)]);
    const run = () => chrome.tabs.create({ url: `${this.#account.server}/trash` });
    views.showMessage("done", "Moved to the trash", "You can restore it from there.", {
      label: "Open the trash",
      run,
    });
  }
}

/** A tab without a title shows its address, which makes a worse one than the server can find. */
function titleOf({ title = "", url }) {
  const isAddress = title.includes("/") && url.endsWith(title);
  return isAddress ? "" : [...title].slice(0, byId("title").maxLength).join("");
}
