// Opens the details that a page holds as inert text, and scrolls both sides of a pair to a passage.
"use strict";

{
  const dialog = document.querySelector("dialog");
  const details = document.getElementById("details");

  function show(id) {
    const holder = document.getElementById(id);
    // On the desk, a student has a page of their own.
    if (holder.href) return holder.click();
    details.innerHTML = holder.textContent.replaceAll("\f", "<");
    dialog.showModal();
    dialog.scrollTop = 0;
  }

  function jumpTo(passage) {
    for (const line of details.querySelectorAll(`[data-passage~="${passage}"]`)) {
      const side = line.closest(".side");
      line.closest("details").open = true;
      side.scrollTop += line.getBoundingClientRect().top - side.getBoundingClientRect().top - 20;
    }
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.open) show(button.dataset.open);
    else if (button?.dataset.jump) jumpTo(button.dataset.jump);
    else if (button?.id === "close" || target === dialog) dialog.close();
  });
}
