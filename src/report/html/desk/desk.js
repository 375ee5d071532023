// Sends the desk's forms, and keeps what has been typed but not sent. The server renders everything:
// a student's page is replaced by the answer to each action, and the class's page is loaded again.
"use strict";

{
  const POLL_MS = 1500;
  const byId = (id) => document.getElementById(id);
  const root = byId("desk");
  const page = () => byId("marking")?.dataset;
  const shownRevision = () => Number(byId("status").dataset.revision);
  const partAddress = `${location.href.split("#")[0]}&part=true`;
  /** The requests that have no answer yet. Each resolves to whether it was saved. */
  const pending = new Set();

  // Drafts

  const typedFields = (form) => [...form.elements].filter((field) => field.name && field.type !== "hidden" && field.type !== "submit");
  const draftKey = (form) => `tribunal desk ${page()?.class} ${page()?.student} ${form.dataset.draft}`;
  const draftOf = (form) => JSON.stringify(typedFields(form).map((field) => field.value));

  function keepDraft(form) {
    if (!form?.dataset.draft) return;
    const text = form.elements.text;
    const points = form.elements.points;
    const isChanged = text.value !== text.defaultValue || (points && points.value !== points.defaultValue);
    if (isChanged) localStorage.setItem(draftKey(form), draftOf(form));
    else localStorage.removeItem(draftKey(form));
  }

  function restoreDrafts() {
    for (const form of root.querySelectorAll("form[data-draft]")) {
      const values = JSON.parse(localStorage.getItem(draftKey(form)));
      if (values === null) continue;
      typedFields(form).forEach((field, index) => (field.value = values[index] ?? ""));
      const details = form.closest(".override, .criterion details") ?? form.querySelector("details");
      if (details) details.open = true;
      if (form.matches(".comment-form")) moveToItsLine(form);
    }
  }

  // Comments

  function moveToItsLine(form) {
    const problem = form.closest(".problem");
    const listing = problem.querySelectorAll(".listing")[form.elements.source.value];
    const line = listing?.querySelectorAll("li")[form.elements.line.value - 1];
    problem.querySelector(".chosen")?.classList.remove("chosen");
    line?.classList.add("chosen");
    if (line && !line.contains(form)) line.append(form);
  }

  /** Ends the edit of a comment. Its text stays in the form only if it has been changed. */
  function endEdit(form) {
    const { id, text } = form.elements;
    const edited = [...root.querySelectorAll(".comment")].find((comment) => comment.dataset.id === id.value);
    if (edited?.firstChild.textContent === text.value) text.value = "";
    id.value = "";
    keepDraft(form);
  }

  /** Opens the form at a line. With a comment, the form replaces that comment. */
  function commentOn(line, comment) {
    const problem = line.closest(".problem");
    const form = problem.querySelector(".comment-form");
    const fields = form.elements;
    if (comment || !line.contains(form)) endEdit(form);
    if (comment && fields.text.value !== "") {
      showText("refusal", "Send or delete the comment that you have begun, before you edit another.");
    } else {
      fields.source.value = [...problem.querySelectorAll(".listing")].indexOf(line.closest(".listing"));
      fields.line.value = [...line.parentElement.children].indexOf(line) + 1;
      if (comment) {
        fields.id.value = comment.dataset.id;
        fields.text.value = comment.firstChild.textContent;
      }
      moveToItsLine(form);
      keepDraft(form);
    }
    fields.text.focus();
  }

  function addCommentButtons() {
    for (const comment of root.querySelectorAll(".problem .comment")) {
      for (const label of comment.closest("li") ? ["Edit", "Remove"] : ["Remove"]) {
        const button = Object.assign(document.createElement("button"), { className: "link", textContent: label });
        button.dataset.comment = label;
        comment.append(button);
      }
    }
  }

  // Names

  const HIDDEN_NAMES_KEY = "tribunal desk hides names";

  function showSharers() {
    for (const names of root.querySelectorAll("[data-share]")) names.hidden = names.dataset.share !== byId("share").value;
  }

  /** The class's page has names, but its links lead to pages that are as the last one was. */
  function keepNamesHidden() {
    if (page()) {
      sessionStorage.setItem(HIDDEN_NAMES_KEY, page().anonymous);
    } else if (sessionStorage.getItem(HIDDEN_NAMES_KEY) === "true") {
      for (const link of root.querySelectorAll("a[href^='student?']")) link.search += "&anonymous=true";
    }
  }

  // Replacing a student's page

  /** Returns a function that finds the focused control again in a new copy of the page. */
  function rememberFocus() {
    const field = document.activeElement;
    const draft = field.form?.dataset.draft;
    const markIndex = [...root.querySelectorAll(".mark")].indexOf(field);
    return () => {
      const form = [...root.querySelectorAll("form[data-draft]")].find((each) => each.dataset.draft === draft);
      const again = form?.elements[field.name] ?? root.querySelectorAll(".mark")[markIndex];
      if (form && again?.matches?.("input, textarea") && again.value === "") again.value = field.value;
      again?.focus?.({ preventScroll: true });
      if (again instanceof HTMLTextAreaElement) again.setSelectionRange(field.selectionStart, field.selectionEnd);
    };
  }

  function replacePage(markup) {
    // Answers may arrive out of order.
    if (Number(markup.match(/id="status" data-revision="(\d+)"/)[1]) < shownRevision()) return;
    const restoreFocus = rememberFocus();
    const wereOpen = [...root.querySelectorAll("details")].map((details) => details.open);
    const share = byId("share")?.value;
    const refusal = byId("refusal");
    const asideScroll = root.querySelector("aside").scrollTop;

    root.innerHTML = markup;
    byId("refusal").replaceWith(refusal);
    const all = root.querySelectorAll("details");
    if (all.length === wereOpen.length) all.forEach((details, index) => (details.open = wereOpen[index]));
    const option = [...(byId("share")?.options ?? [])].find((each) => each.value === share);
    if (option) option.selected = true;
    showSharers();
    root.querySelector("aside").scrollTop = asideScroll;
    addCommentButtons();
    restoreDrafts();
    restoreFocus();
  }

  // Sending

  function showText(id, text) {
    byId(id).textContent = text ?? "";
    byId(id).hidden = !text;
  }

  async function request(fields, form) {
    const sentDraft = form?.dataset.draft && draftOf(form);
    const { student, version, token } = page() ?? {};
    const context = page() ? { student, version, token, share: byId("share")?.value ?? "" } : {};
    const body = new URLSearchParams({ ...context, ...fields });
    showText("refusal", "");
    byId("saving").textContent = page() ? "Saving…" : "Saving, and judging what is needed…";

    let text = "the desk does not answer. Start `tribunal review` again, and open its new address";
    let isSaved = false;
    try {
      // With keepalive, a request outlasts a reload. A browser allows that only for small ones.
      const response = await fetch(page() ? partAddress : "act", { method: "POST", body, keepalive: `${body}`.length < 16000 });
      text = await response.text();
      isSaved = response.ok;
    } catch {
      // The text above says so.
    }
    if (!isSaved) {
      byId("saving").textContent = "Not saved.";
      showText("refusal", `Not saved: ${text}`);
      return false;
    }
    if (sentDraft && [sentDraft, null].includes(localStorage.getItem(draftKey(form)))) {
      localStorage.removeItem(draftKey(form));
      if (document.activeElement.form?.dataset.draft === form.dataset.draft) document.activeElement.blur();
    }
    if (page()) replacePage(text);
    else location.reload();
    return true;
  }

  function send(fields, form) {
    const answer = request(fields, form).finally(() => pending.delete(answer));
    pending.add(answer);
  }

  /** Leaves the page once all is saved. After a refusal it stays, so that the refusal is seen. */
  async function leaveFor(address) {
    if ((await Promise.all(pending)).every(Boolean)) location.href = address;
  }

  async function poll() {
    if (document.hidden || pending.size > 0) return;
    const response = await fetch("status").catch(() => null);
    if (!response?.ok) return showText("trouble", "The desk does not answer. Start `tribunal review` again, and open its new address.");
    const status = await response.json();
    const progress = status.is_current ? "The gradebook and the feedback are up to date." : "Updating the gradebook and the feedback…";
    if (pending.size === 0) byId("saving").textContent = status.trouble ? "The gradebook and the feedback are behind, until this is mended:" : progress;
    showText("trouble", status.trouble);
    if (status.revision <= shownRevision()) return;
    if (!page()) {
      byId("reload").hidden = false;
    } else if (!document.activeElement.matches("input, textarea, select")) {
      const fresh = await fetch(partAddress);
      if (fresh.ok) replacePage(await fresh.text());
    }
  }

  // Events

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    send(Object.fromEntries(new FormData(event.target, event.submitter)), event.target);
  });

  document.addEventListener("input", ({ target }) => keepDraft(target.form));

  document.addEventListener("change", ({ target }) => {
    if (target.id === "share") showSharers();
  });

  document.addEventListener("click", (event) => {
    const { target } = event;
    const button = target.closest("button");
    const line = target.closest(".problem .code li");
    const link = target.closest("#marking a[href]");
    // The second click of a double click would undo the first.
    if (button && event.detail > 1) {
      event.preventDefault();
    } else if (button?.dataset.comment === "Remove") {
      send({ action: "remove", id: button.parentElement.dataset.id });
    } else if (button?.dataset.comment === "Edit") {
      commentOn(line, button.parentElement);
    } else if (line && !target.closest("form, .comment") && getSelection().isCollapsed) {
      commentOn(line);
    } else if (link && pending.size > 0) {
      event.preventDefault();
      leaveFor(link.href);
    }
  });

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !page()) return;
    if (target.matches("input, textarea, select:not(#share)")) {
      if (key === "Escape") target.blur();
      if (key !== "Enter" || event.shiftKey || !target.form) return;
      event.preventDefault();
      if (target.name === "line") {
        moveToItsLine(target.form);
        target.form.elements.text.focus();
      } else {
        target.form.requestSubmit(target.form.querySelector("button"));
      }
      return;
    }
    const control = [...root.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
    if (!control || (event.repeat && control.matches("button"))) return;
    event.preventDefault();
    if (control.matches("a, button")) control.click();
    else control.focus();
  });

  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  document.addEventListener("visibilitychange", poll);
  setInterval(poll, POLL_MS);
  addCommentButtons();
  restoreDrafts();
  keepNamesHidden();
}
