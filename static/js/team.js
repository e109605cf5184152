// Ordering the columns of a view, and copying a link.

document.addEventListener("click", async ({ target }) => {
  if (target.dataset.move) {
    const item = target.closest("li");
    // The neighbour moves, so that the button keeps the focus.
    if (target.dataset.move === "up") item.previousElementSibling && item.after(item.previousElementSibling);
    else item.nextElementSibling && item.before(item.nextElementSibling);
  }
  if (target.matches("[data-copy]")) {
    const field = target.previousElementSibling;
    field.select();
    // Without HTTPS there is no navigator.clipboard.
    await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
    target.textContent = "Copied";
  }
});

document.addEventListener("change", ({ target }) => {
  // Another database has other columns.
  if (target.matches("#view-form [name=database]")) target.form.requestSubmit(target.form.elements.refresh);
});
