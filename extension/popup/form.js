// The popup's form: what it holds, and what it held before the user changed it.

import { BLANK, changes, rebase } from "../shared/fields.js";
import { byId } from "../shared/page.js";
import { TagField } from "./tags.js";

export class Form {
  base = BLANK;

  constructor({ onChange, onTags, onSubmit }) {
    const form = byId("form");
    this.tags = new TagField(() => {
      onChange();
      onTags();
    });
    form.addEventListener("input", onChange);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.tags.finish();
      onSubmit();
    });
    // Browsers do not agree on whether Enter in a checkbox submits, and in a textarea it never does.
    form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.defaultPrevented || event.isComposing) return;
      if (event.shiftKey || !event.target.matches("input, textarea")) return;
      event.preventDefault();
      if (!event.repeat) form.requestSubmit();
    });
  }

  get fields() {
    return {
      title: byId("title").value.replaceAll("\n", " "),
      tag_names: this.tags.chosen,
      notes: byId("notes").value,
      unread: byId("unread").checked,
      shared: byId("shared").checked,
    };
  }

  show(base, fields = base) {
    this.base = base;
    // Writing to a field that has not changed would move the cursor in it.
    for (const [name, value] of Object.entries(changes(this.fields, fields))) {
      if (name === "tag_names") this.tags.chosen = value;
      else byId(name)[typeof value === "boolean" ? "checked" : "value"] = value;
    }
  }

  /** Takes in what the server knows, and keeps what the user has done in the meantime. */
  rebase(current) {
    this.show(current, rebase(this.base, this.fields, current));
  }
}
