// Small tools for the popup and the options page.

export const byId = (id) => document.getElementById(id);

/** Text is only ever added as text, so nothing that a page or a user wrote can become markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** Shows the message in the element, or hides the element if there is none. */
export function say(id, message) {
  Object.assign(byId(id), { textContent: message ?? "", hidden: !message });
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function applyTheme(profile) {
  document.documentElement.dataset.theme = profile?.theme ?? "auto";
}
