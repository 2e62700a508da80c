// Every tap joins a queue that survives reloads, and is sent in order until the server answers it.
// Its key makes a repeat harmless. Only the server scores.
(() => {
  const tray = document.getElementById("taps"), words = tray.dataset;
  const PREFIX = `mib:${words.game}:`, DOUBLE_TAP = 600, MOST_CRASHES = 5;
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

  const action = tap => tap.values.do[0];
  const pending = () => taps().filter(tap => !tap.refusal);
  // The pending taps, less those that have been taken back and the taps that take them back.
  const standing = () => pending().filter((tap, _index, all) => !tap.undoes && !all.some(other => other.undoes === tap.key));
  const undoable = tap => /^(activate|interact|status|end-)/.test(action(tap));
  const revision = () => document.getElementById("live").dataset.revision;

  function add(values, details) {
    // crypto.randomUUID is missing over plain HTTP.
    const key = [...crypto.getRandomValues(new Uint32Array(4))].map(part => part.toString(36)).join("-");
    store({ key, order: Math.max(Date.now(), (taps().at(-1)?.order ?? 0) + 1), seen: revision(), values, ...details });
    return key;
  }

  function enqueue(form, button) {
    const values = {}, last = pending().at(-1), popup = (button ?? form).closest("[popover]");
    for (const [name, value] of new FormData(form)) (values[name] ??= []).push(value);
    if (button?.name) values[button.name] = [button.value];
    for (const name of ["csrfmiddlewaretoken", "page", "seen"]) delete values[name];
    const doubled = last && Date.now() - last.order < DOUBLE_TAP && JSON.stringify(last.values) === JSON.stringify(values);
    if (doubled && !button?.hasAttribute("data-repeat")) return;

    for (const tap of taps()) if (tap.refusal && !tap.lasting) drop(tap);
    for (const error of form.querySelectorAll(".field-error")) error.remove();
    const fields = [...form.elements].filter(field => field.name && field.matches("input:not([type=hidden]), select"));
    const typed = fields.filter(field => field.type === "text" && morph.edited(field)).map(field => field.value);
    const name = (button?.dataset.label || form.dataset.label || button.ariaLabel || button.textContent).trim();
    const key = add(values, {
      label: typed.length && !form.hasAttribute("data-private") ? `${name}: ${typed.join(", ")}` : name,
      // A question is answered on what the page showed when it was asked.
      seen: popup?.askedAt ?? revision(),
      // What happened on the table, or was typed, stays on show if refused, until it is dismissed.
      lasting: /^(activate|interact|status|correct)/.test(values.do) || typed.length > 0,
      from: location.href,
      next: form.dataset.next,
    });
    const saved = fields.filter(field => button?.name || !field.hasAttribute("data-unsaved"));
    senders.set(key, { form, button, sent: new Map(saved.map(field => [field, field.value])) });
    for (const shadow of form.querySelectorAll("[data-shadows]")) shadow.value = form.elements[shadow.dataset.shadows].value;
    popup?.hidePopover?.();
  }

  // A tap that has been sent may have been stored, so only the server can take it back.
  function takeBack(tap) {
    if (tap.tried) add({ do: [`undo?of=${tap.key}`] }, { label: `${words.undo}: ${tap.label}`, undoes: tap.key });
    else drop(tap);
  }

  async function send(tap) {
    store(Object.assign(tap, { tried: true }));
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
    const xhr = await live.request("POST", { ...tap.values, key: tap.key, seen: tap.seen }, { "X-CSRFToken": token });
    const sender = senders.get(tap.key), refusal = xhr.status === 409 && JSON.parse(xhr.getResponseHeader("X-Refusal"));
    const stored = xhr.status === 200 && xhr.getResponseHeader("X-Stored") === tap.key;
    serverSays = xhr.getResponseHeader?.("Content-Type")?.startsWith("text/plain") ? xhr.responseText.slice(0, 300) : "";
    if (xhr.status === 403) await live.request("GET"); // The cookie was lost, and any page sets a new one.
    if (xhr.status === 500) store(Object.assign(tap, { crashes: (tap.crashes ?? 0) + 1 }));
    if (stored) taps().filter(other => settles(tap, other)).forEach(drop);

    if (stored && tap.next && tap.from === location.href) {
      drop(tap);
      location.replace(tap.next);
      await new Promise(() => {});
    } else if (stored || refusal) {
      acknowledged = stored ? sender : null;
      await live.show(xhr, true, stored && Boolean(sender?.button?.name));
      senders.delete(tap.key);
      if (stored || explainBeside(sender, refusal)) drop(tap);
      else store({ ...tap, refusal, lasting: tap.lasting && refusal.code !== "already-recorded" });
    } else if (xhr.status === 400 || xhr.status === 413 || tap.crashes >= MOST_CRASHES) {
      // A tap that the server will never take must not hold up those behind it.
      store({ ...tap, lasting: true, refusal: { message: tap.crashes ? words.crashed : serverSays } });
    } else {
      live.fail(xhr.status);
    }
    draw();
  }

  // A refusal is out of date once the same thing has gone through, been entered late, or been taken back.
  function settles(tap, other) {
    return other.refusal && (action(other) === action(tap) || tap.values.fix?.includes(other.refusal.fix) || tap.undoes === other.key);
  }

  function explainBeside(sender, refusal) {
    const field = sender?.form.isConnected && sender.form.elements[refusal.field];
    if (!field?.getClientRects?.().length || field.closest("details:not([open])")) return false;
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

  function refusedRow(group) {
    const line = row("refused", `${words.refused}: ${group.map(tap => tap.label).join("; ")}.`, group[0].refusal.message);
    if (group[0].refusal.fix) {
      const late = element("a", "button", group.length > 1 ? words.lateAll : words.late);
      late.href = `${words.base}fix/?${new URLSearchParams(group.map(tap => ["fix", tap.refusal.fix]))}`;
      line.append(late);
    }
    const dismiss = element("button", "button", words.dismiss);
    dismiss.onclick = () => { group.forEach(drop); draw(); };
    line.append(dismiss);
    return line;
  }

  function draw() {
    const all = taps(), waiting = pending(), outlined = standing().map(action);
    const note = live.trouble === "gone" ? words.gone : live.trouble ? serverSays || words.kept : `${words.sending}…`;
    for (const button of document.querySelectorAll("#live button")) {
      const own = button.dataset.for;
      button.classList.toggle("pending", outlined.some(each => (own ? each.startsWith(`${own}&`) : each === button.value)));
    }
    live.paint();
    const content = JSON.stringify([all.map(tap => [tap.key, tap.refusal]), waiting.length && note]);
    if (content === drawn) return;
    drawn = content;
    const previewed = new URLSearchParams(location.search).getAll("fix"), groups = {};
    for (const tap of all) {
      if (tap.refusal && !previewed.includes(tap.refusal.fix)) (groups[tap.refusal.fix ? "late" : tap.key] ??= []).push(tap);
    }
    const rows = Object.values(groups).map(refusedRow);
    const more = waiting.length > 1 ? ` (${words.more.replace("#", waiting.length - 1)})` : "";
    if (waiting.length) rows.push(row("unsent", waiting.at(-1).label + more, `· ${note}`));
    tray.replaceChildren(...rows);
  }

  live.nextTap = () => {
    const [tap] = pending();
    return tap && (() => send(tap));
  };
  // Whose turn follows, and what else there is to undo, only the server can say.
  live.blocks = button => {
    if (button.id === "undo" && standing().length) return !undoable(standing().at(-1));
    if (button.hasAttribute("data-idle")) return true;
    if (button.hasAttribute("data-settled")) return pending().length > 0;
    return button.hasAttribute("data-waits") && standing().some(tap => /^(end-|undo|redo)/.test(action(tap)));
  };

  function submitted(form, button) {
    if (button?.id === "undo" && standing().length) takeBack(standing().at(-1));
    else enqueue(form, button);
    if (button && !button.hasAttribute("data-repeat")) live.cool(button);
    draw();
    live.pump();
  }

  // What the server has stored is no longer an edit, so the next update may change it.
  document.addEventListener("live:acknowledged", () => {
    for (const [field, value] of acknowledged?.sent ?? []) if (field.value === value) morph.revert(field);
  });
  for (const name of ["live:shown", "live:state"]) document.addEventListener(name, draw);
  addEventListener("storage", draw);
  document.addEventListener("beforetoggle", ({ target, newState }) => {
    if (!target.hasAttribute("popover")) return;
    if (newState === "open") target.askedAt = revision();
    // The second half of a double tap must not land on what the popup was covering.
    else for (const button of document.querySelectorAll("#live button")) live.cool(button);
    live.paint();
  }, true);
  document.addEventListener("submit", event => {
    if (!event.target.hasAttribute("data-tap")) return;
    event.preventDefault();
    submitted(event.target, event.submitter);
  });
  document.addEventListener("change", ({ target }) => {
    if (target.form?.hasAttribute("data-autosave") && !target.hasAttribute("data-unsaved")) submitted(target.form, null);
  });
  draw();
})();
