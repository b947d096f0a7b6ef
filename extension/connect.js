// Runs on the server's Connect page: hands the token that the user just made to the extension.

(async () => {
  const offer = document.querySelector("[data-folkmark-account]");
  if (!offer) return;
  const account = JSON.parse(offer.dataset.folkmarkAccount);
  if (await chrome.runtime.sendMessage({ kind: "connect", account })) {
    delete offer.dataset.folkmarkAccount;
    offer.querySelector("[data-waiting]").hidden = true;
    offer.querySelector("[data-connected]").hidden = false;
    // A reload would otherwise post the form again, and make a second token.
    history.replaceState(null, "");
  }
})();
