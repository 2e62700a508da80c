// Keeps #live up to date: by a stream where that works and by polling where it does not.
// Requests go out one at a time, so an old reply can never overwrite a newer one.
window.live = (() => {
  const TICK = 2000, HEARTBEAT_LATE = 13000, STREAM_DEAD = 25000, COOL = 450, LONGEST_PRESS = 1000;
  const root = () => document.getElementById("live");
  const movedOn = document.getElementById("moved-on");
  const cooling = new WeakMap();
  let revision = root().dataset.revision, announced = null;
  let stream = null, openedAt = 0, heardAt = 0, failedAt = 0;
  let behind = true, busy = false, trouble = "", heldBack = null, pressedAt = 0, slowTimer = 0, coolTimer = 0;

  const api = {
    // taps.js fills these in: the next tap to send, if any, and which buttons must wait.
    nextTap: () => null,
    blocks: () => false,
    request, show, pump, paint, cool, fail,
    get trouble() { return trouble; },
    refresh() { behind = true; },
  };

  function request(method, values, headers) {
    return new Promise(resolve => {
      const handler = (_element, { xhr }) => resolve(xhr);
      const silence = () => resolve({ status: 0 });
      htmx.ajax(method, location.href, { source: document.body, values, headers, handler }).catch(silence);
    });
  }

  function fail(status) {
    trouble = status === 404 ? "gone" : "offline";
    failedAt = Date.now();
    behind = true;
  }

  async function fetchPage() {
    behind = false;
    const xhr = await request("GET", {}, { "X-Revision": revision });
    if (xhr.status === 200 || xhr.status === 204) await show(xhr);
    else fail(xhr.status);
  }

  async function pump() {
    // A proxy can answer 404 while the server restarts, so even a dead link is tried now and then.
    while (!busy && Date.now() - failedAt >= (trouble === "gone" ? 5 * TICK : TICK / 2)) {
      // The stream often announces this phone's own tap before the reply to it arrives.
      if (announced !== null && announced !== revision) behind = true;
      announced = null;
      const job = api.nextTap() || (behind && fetchPage);
      if (!job) break;
      busy = true;
      report();
      try { await job(); } finally { busy = false; }
    }
    report();
  }

  async function show(xhr, own = false, insist = false) {
    const fresh = xhr.status === 204 ? root() : morph.parse(xhr.responseText).getElementById("live");
    // Not a page of ours, but perhaps a Wi-Fi sign-in portal's.
    if (!fresh) return fail(0);
    trouble = "";
    if (xhr.status === 204) return;
    // A finger that is already down gets the button it was aimed at.
    while (Date.now() - pressedAt < LONGEST_PRESS) await new Promise(resolve => setTimeout(resolve, 30));
    revision = fresh.dataset.revision;
    if (own) document.dispatchEvent(new Event("live:acknowledged"));
    present(fresh, own, insist);
  }

  function present(fresh, own, insist) {
    const otherScreen = fresh.dataset.screen !== root().dataset.screen;
    heldBack = otherScreen && !insist && movedOn && morph.inUse(root()) ? fresh : null;
    if (movedOn) movedOn.hidden = !heldBack;
    if (heldBack) return;

    const before = new Map([...root().querySelectorAll("button, a.button")].map(button => [button, aim(button)]));
    const anchor = root().contains(document.activeElement) && document.activeElement.matches("input, select, textarea") && document.activeElement;
    const anchorTop = anchor && anchor.getBoundingClientRect().top;
    if (otherScreen) {
      root().querySelector("main").replaceChildren();
      scrollTo(0, 0);
    }
    const becomesOwnTurn = "ownTurn" in fresh.dataset && !("ownTurn" in root().dataset);
    if (becomesOwnTurn && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
    morph.update(root(), fresh);
    htmx.process(root());
    if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - anchorTop);
    // A button that has moved or changed its meaning ignores taps for a moment: they were meant for the old one.
    for (const button of root().querySelectorAll("button, a.button")) {
      const was = before.get(button), now = aim(button);
      const unexpected = !own && (!was || Math.abs(was.top - now?.top) > 8);
      if (now && (unexpected || (was && was.meaning !== now.meaning) || (otherScreen && button.closest(".dock")))) cool(button);
    }
    if (otherScreen) document.title = document.title.replace(/^.*?(?= · )/, () => root().querySelector("h1").textContent);
    document.dispatchEvent(new Event("live:shown"));
    paint();
  }

  function aim(button) {
    const box = button.getBoundingClientRect();
    return box.height ? { top: box.top, meaning: [button.value, button.getAttribute("popovertarget"), button.href].join() } : null;
  }

  function cool(button) {
    cooling.set(button, Date.now() + COOL);
    clearTimeout(coolTimer);
    coolTimer = setTimeout(paint, COOL + 10);
  }

  function paint() {
    for (const button of root().querySelectorAll("button, a.button")) {
      if (cooling.get(button) > Date.now() || api.blocks(button)) button.setAttribute("aria-disabled", "true");
      else button.removeAttribute("aria-disabled");
    }
  }

  function report() {
    const state = trouble || (busy || behind || api.nextTap() ? "catching-up" : "live");
    const label = document.getElementById("link-state");
    const say = () => {
      label.dataset.state = state;
      const words = label.getAttribute(`data-${state}`);
      if (label.textContent !== words) label.textContent = words;
    };
    clearTimeout(slowTimer);
    // An answer that comes at once is not worth a flicker.
    if (label && state === "catching-up" && label.dataset.state === "live") slowTimer = setTimeout(say, 500);
    else if (label) say();
    document.dispatchEvent(new Event("live:state"));
  }

  function closeStream() {
    stream?.close();
    stream = null;
    heardAt = 0;
  }

  function openStream() {
    closeStream();
    openedAt = Date.now();
    stream = new EventSource(root().dataset.stream);
    stream.onmessage = ({ data }) => {
      heardAt = Date.now();
      failedAt = 0;
      announced = data;
      pump();
    };
    stream.onerror = () => { closeStream(); behind = true; pump(); };
    stream.addEventListener("gone", stream.onerror);
  }

  function tick() {
    if (!document.hidden) {
      const now = Date.now();
      // A proxy that buffers the stream leaves it silent, and polling takes over.
      if (now - heardAt > HEARTBEAT_LATE) behind = true;
      if (trouble !== "gone" && (!stream || now - Math.max(openedAt, heardAt) > STREAM_DEAD)) openStream();
    }
    pump();
  }

  function wake() {
    // Browsers allow six connections to a site, so a hidden tab gives its stream up.
    closeStream();
    failedAt = 0;
    tick();
  }

  addEventListener("click", event => {
    paint();
    const button = event.target.closest?.("[aria-disabled=true]");
    // Enter in a field clicks its form's button, and cannot have missed.
    const byEnter = !event.detail && document.activeElement.matches("input") && document.activeElement.form === button?.form;
    if (!button || (byEnter && !api.blocks(button))) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  addEventListener("pointerdown", () => { pressedAt = Date.now(); });
  for (const name of ["click", "pointercancel"]) addEventListener(name, () => { pressedAt = 0; }, true);
  addEventListener("offline", wake);
  addEventListener("online", wake);
  addEventListener("pagehide", closeStream);
  addEventListener("pageshow", wake);
  document.addEventListener("visibilitychange", wake);
  movedOn?.querySelector("button").addEventListener("click", () => present(heldBack, true, true));
  setInterval(tick, TICK);
  return api;
})();
