// Decides what the popup shows for the current tab.

import { currentAccount, stored } from "../shared/account.js";
import { savableAddress, withoutScheme } from "../shared/addresses.js";
import { applyTheme, byId } from "../shared/page.js";
import { Editor } from "./editor.js";
import { openOptions, showMessage } from "./views.js";

const [account, profile, [tab]] = await Promise.all([
  currentAccount(),
  stored("profile"),
  chrome.tabs.query({ active: true, currentWindow: true }),
]);
const url = savableAddress(tab?.url);

applyTheme(profile);
byId("options").onclick = byId("notice-action").onclick = openOptions;
if (account) byId("home").href = `${account.server}/`;

if (!account) {
  showMessage("welcome", "Connect to your server", "Sign in there once. There is no token to copy.", {
    label: "Connect",
    run: openOptions,
  });
} else if (!url) {
  const text = "Folkmark saves web pages, whose addresses start with http or https.";
  showMessage("welcome", "Nothing to save here", text, {
    label: "Open your bookmarks",
    run: () => chrome.tabs.create({ url: `${account.server}/bookmarks` }),
  });
} else {
  Object.assign(byId("address"), { textContent: withoutScheme(url), title: url });
  await new Editor(account, tab, url).open();
}
