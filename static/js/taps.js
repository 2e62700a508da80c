// Every tap joins a queue that survives reloads, and is sent in order until the server answers it.
// Its key makes a repeat harmless. Only the server scores.
(() => {
  const tray = document.getElementById("taps"), words = tray.dataset;
  const PREFIX = `mib:${words.game}:`, SHOWN_PENDING = 3, MOST_CRASHES = 5;
  // One storage item per tap, so that two tabs cannot overwrite each other's. Memory stands in if storage is off.
  const unstored = new Map(), senders = new Map();
  let serverSays = "", acknowledged = null, drawn = "";

  function taps() {
    const all = new Map(unstored);
    try {
      for (const [name, value] of Object.entries(localStorage)) {
        if (name.startsWith(PREFIX)) all.set(name.slice(PREFIX.length), JSON.parse(value));
      }
    } catch { /* Storage is off. */ }
    return [...all.values()].sort((a, b) => a.order - b.order);
  }

  function store(tap) {
    try { localStorage.setItem(PREFIX + tap.key, JSON.stringify(tap)); } catch { unstored.set(tap.key, tap); }
  }

  function drop(tap) {
    unstored.delete(tap.key);
    try { localStorage.removeItem(PREFIX + tap.key); } catch { /* Storage is off. */ }
  }

  const pending = () => taps().filter(tap => !tap.refusal);
  const typedIn = form => [...form.elements].filter(field => field.name && field.matches("input:not([type=hidden]), select"));
  // crypto.randomUUID is missing over plain HTTP.
  const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map(part => part.toString(36)).join("-");

  function enqueue(form, button) {
    const values = {};
    for (const [name, value] of new FormData(form)) (values[name] ??= []).push(value);
    if (button?.name) values[button.name] = [button.value];
    for (const name of ["csrfmiddlewaretoken", "page", "seen"]) delete values[name];
    const repeatable = button?.hasAttribute("data-repeat");
    if (!repeatable && JSON.stringify(pending().at(-1)?.values) === JSON.stringify(values)) return;

    for (const tap of taps()) if (tap.refusal && !tap.lasting) drop(tap);
    for (const error of form.querySelectorAll(".field-error")) error.remove();
    const typed = typedIn(form).filter(field => field.type === "text" && morph.edited(field)).map(field => field.value);
    const name = button?.dataset.label || (!button?.name && form.dataset.label) || button?.ariaLabel || form.dataset.label || button.textContent;
    const tap = {
      key: newKey(),
      order: Math.max(Date.now(), (taps().at(-1)?.order ?? 0) + 1),
      seen: document.getElementById("live").dataset.revision,
      values,
      label: typed.length && !form.hasAttribute("data-private") ? `${name.trim()}: ${typed.join(", ")}` : name.trim(),
      // Something that happened on the table stays on show, if refused, until it is dismissed.
      lasting: /turn=/.test(values.do) || typed.length > 0,
    };
    store(tap);
    const saved = typedIn(form).filter(field => button?.name || !field.hasAttribute("data-unsaved"));
    senders.set(tap.key, { form, sent: new Map(saved.map(field => [field, field.value])) });
    const sheet = (button ?? form).closest("[popover]");
    sheet?.hidePopover?.();
    if (button && !repeatable) live.cool(button);
    draw();
    live.pump();
  }

  async function send(tap) {
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
    const xhr = await live.request("POST", { ...tap.values, key: tap.key, seen: tap.seen }, { "X-CSRFToken": token });
    const sender = senders.get(tap.key), refusal = xhr.status === 409 && JSON.parse(xhr.getResponseHeader("X-Refusal"));
    const stored = xhr.status === 200 && xhr.getResponseHeader("X-Stored") === tap.key;
    serverSays = xhr.getResponseHeader?.("Content-Type")?.startsWith("text/plain") ? xhr.responseText.slice(0, 300) : "";
    if (xhr.status === 403) await live.request("GET"); // The cookie was lost, and any page sets a new one.
    if (xhr.status === 500) store(Object.assign(tap, { crashes: (tap.crashes ?? 0) + 1 }));
    // A tap that the server will never take must not hold up those behind it.
    if (xhr.status === 400 || xhr.status === 413 || tap.crashes >= MOST_CRASHES) {
      store({ ...tap, lasting: true, refusal: { message: tap.crashes ? words.crashed : serverSays } });
    } else if (!stored && !refusal) {
      live.fail(xhr.status);
    } else if (stored && sender?.form.dataset.next) {
      drop(tap);
      location.assign(sender.form.dataset.next);
      await new Promise(() => {});
    } else {
      acknowledged = stored ? sender : null;
      await live.show(xhr, true);
      senders.delete(tap.key);
      if (stored || explainBeside(sender, refusal)) drop(tap);
      else store({ ...tap, refusal });
    }
    draw();
  }

  function explainBeside(sender, refusal) {
    const field = sender?.form.isConnected && sender.form.elements[refusal.field];
    if (!field?.checkVisibility?.()) return false;
    const error = element("p", "field-error", refusal.message);
    error.setAttribute("role", "alert");
    error.setAttribute("data-keep", "");
    const line = field.closest(".row, .per-player") ?? field.closest(".field, .check");
    if (line && line !== sender.form) line.after(error);
    else sender.form.append(error);
    error.scrollIntoView({ block: "nearest" });
    return true;
  }

  function element(tag, className, text) {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  function row(kind, label, note) {
    const line = element("p", `tap ${kind}`, ""), text = element("span", "", ` ${note}`);
    text.prepend(element("b", "", label));
    line.append(text);
    return line;
  }

  function refusedRow(tap) {
    const line = row("refused", `${words.refused}: ${tap.label}.`, tap.refusal.message);
    if (tap.refusal.fix) {
      const late = element("a", "button", words.late);
      late.href = `${words.base}fix/?fix=${encodeURIComponent(tap.refusal.fix)}`;
      late.onclick = () => drop(tap);
      line.append(late);
    }
    const dismiss = element("button", "button", words.dismiss);
    dismiss.onclick = () => { drop(tap); draw(); };
    line.append(dismiss);
    return line;
  }

  function draw() {
    const all = taps(), waiting = all.filter(tap => !tap.refusal);
    const note = live.trouble === "gone" ? words.gone : live.trouble ? serverSays || words.kept : `${words.sending}…`;
    for (const button of document.querySelectorAll("#live button")) {
      const own = button.dataset.for, isFor = ({ values: { do: [action] } }) => (own ? action.startsWith(`${own}&`) : action === button.value);
      button.classList.toggle("pending", waiting.some(isFor));
    }
    live.paint();
    const content = JSON.stringify([all, waiting.length && note]);
    if (content === drawn) return;
    drawn = content;
    const rows = waiting.slice(-SHOWN_PENDING).map(tap => row("unsent", tap.label, tap === waiting.at(-1) ? `· ${note}` : ""));
    if (waiting.length > SHOWN_PENDING) rows[0].firstChild.append(`· ${waiting.length - SHOWN_PENDING} ${words.more}`);
    tray.replaceChildren(...all.filter(tap => tap.refusal).map(refusedRow), ...rows);
  }

  live.nextTap = () => {
    const [tap] = pending();
    return tap && (() => send(tap));
  };
  // Whose turn follows, and what there is to undo, only the server can say.
  live.blocks = button => {
    if (button.hasAttribute("data-settled")) return pending().length > 0;
    return button.hasAttribute("data-waits") && pending().some(tap => /^(end-|undo|redo)/.test(tap.values.do));
  };

  // What the server has stored is no longer an edit, so the next update may change it.
  document.addEventListener("live:acknowledged", () => {
    for (const [field, value] of acknowledged?.sent ?? []) {
      if (field.value === value) morph.revert(field);
    }
  });
  for (const name of ["live:shown", "live:state"]) document.addEventListener(name, draw);
  addEventListener("storage", draw);
  document.addEventListener("submit", event => {
    if (!event.target.hasAttribute("data-tap")) return;
    event.preventDefault();
    enqueue(event.target, event.submitter);
  });
  document.addEventListener("change", ({ target }) => {
    if (target.form?.hasAttribute("data-autosave") && !target.hasAttribute("data-unsaved")) enqueue(target.form, null);
  });
  draw();
})();
