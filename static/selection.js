// Ticking many checkboxes of a list: all at once or a range with Shift, and counting them.

const all = document.querySelector("[data-select-all]");
const form = all?.form;
const boxes = [...(form?.querySelectorAll("li > [type=checkbox]") ?? [])];
let last = null;

function count() {
  const ticked = boxes.filter((box) => box.checked).length;
  const everything = form.elements.everything;
  all.checked = ticked === boxes.length;
  const label = form.querySelector("[data-selected]");
  if (label) label.textContent = `${everything?.checked ? everything.dataset.total : ticked} selected`;
}

form?.addEventListener("click", ({ target, shiftKey }) => {
  const everything = form.elements.everything;
  if (target === all || target === everything) {
    for (const box of boxes) box.checked = target.checked;
  } else if (boxes.includes(target)) {
    if (shiftKey && last) {
      const ends = [boxes.indexOf(last), boxes.indexOf(target)];
      for (const box of boxes.slice(Math.min(...ends), Math.max(...ends) + 1)) {
        box.checked = target.checked;
      }
    }
    last = target;
  } else return;
  // Once anything is unticked, an action must not reach the whole list.
  if (everything && !target.checked) everything.checked = false;
  count();
});

if (form) addEventListener("pageshow", count);
