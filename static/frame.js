// The conveniences of every page: menus, copying, confirming and job progress.

const POLL_MILLISECONDS = 700;

function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest("details.menu[open]")?.querySelector("summary").focus();
  closeMenus(null);
});

document.addEventListener("focusin", (event) => closeMenus(event.target));

document.addEventListener("click", async (event) => {
  closeMenus(event.target);
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  source.select();
  // Plain HTTP has no clipboard; the text is then left selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.value);
  button.lastElementChild.textContent = "Copied";
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
}, { capture: true });

async function follow(job) {
  const answer = await fetch(job.dataset.job).catch(() => null);
  if (answer?.redirected || answer?.status === 404) return location.reload();
  if (answer?.ok) {
    const { ended, done, total, text } = await answer.json();
    if (ended) return location.reload();
    const bar = job.querySelector("progress");
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
    job.querySelector("[role=status]").textContent = text;
  }
  setTimeout(follow, POLL_MILLISECONDS, job);
}

document.querySelectorAll("[data-job]").forEach(follow);
