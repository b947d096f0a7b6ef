// Finds the web address that a tab or a link stands for.

const READER_MODES = ["about:reader?", "read://", "chrome-distiller://"];

/** An http or https address without a password, or null if there is none to save. */
export function savableAddress(shown = "") {
  let address = shown.replace(/^view-source:/, "");
  if (READER_MODES.some((prefix) => address.startsWith(prefix))) {
    address = new URLSearchParams(address.slice(address.indexOf("?"))).get("url") ?? "";
  }
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return null;
  return Object.assign(new URL(address), { username: "", password: "" }).href;
}

export function withoutScheme(address) {
  return address.replace(/^https?:\/\/(www\.)?|\/$/g, "");
}
