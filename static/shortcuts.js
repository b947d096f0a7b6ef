// Keyboard shortcuts. An element names its key in data-key; one inside a row needs the focus there.

const PLACE = "folkmark place";
const EVERYWHERE = { z: ".flash form button", n: "a[rel=next]", p: "a[rel=prev]" };
const TYPED_INTO = "textarea, select, input:not([type=checkbox], [type=radio])";

const rows = [...document.querySelectorAll("[data-row]")];
const currentRow = () => document.activeElement.closest("[data-row]");
const focusRow = (row, options) => row?.querySelector(".entry-title").focus(options);

function move(step) {
  const first = rows.find((row) => row.getBoundingClientRect().top >= 0);
  const row = currentRow() ? rows[rows.indexOf(currentRow()) + step] : first;
  focusRow(row, { preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function targetOf(key) {
  const named = [...document.querySelectorAll("[data-key]")].filter((e) => e.dataset.key === key);
  // The last, so that a page's own search box wins over the masthead's.
  const within = (row) => named.findLast((element) => element.closest("[data-row]") === row);
  const general = Object.hasOwn(EVERYWHERE, key) && document.querySelector(EVERYWHERE[key]);
  return within(currentRow()) ?? within(null) ?? general;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.matches(TYPED_INTO)) {
    if (key === "Escape" && !event.defaultPrevented) target.blur();
    return;
  }
  if (key === "Enter" && target.matches("a, button, summary")) return;
  if (key === "j" || key === "k") return move(key === "j" ? 1 : -1);
  const element = targetOf(key);
  // A held key must not delete one bookmark after another.
  if (!element || event.repeat) return;
  event.preventDefault();
  if (!element.matches(TYPED_INTO)) return element.click();
  element.focus();
  if (element.type === "search") element.select();
});

// An edit loads the list again. Come back to the same spot.
document.addEventListener("submit", (event) => {
  if (!event.target.closest(".shelf, .flash, form:has(.proposals)")) return;
  const place = { page: location.href, top: scrollY, row: rows.indexOf(currentRow()) };
  sessionStorage.setItem(PLACE, JSON.stringify(place));
});

const place = JSON.parse(sessionStorage.getItem(PLACE));
sessionStorage.removeItem(PLACE);
if (place?.page === location.href) {
  scrollTo(0, place.top);
  focusRow(rows[Math.min(place.row, rows.length - 1)], { preventScroll: true });
}
