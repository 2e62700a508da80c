// The htmx extension behind hx-swap="morph" on #live, and the two kinds of request that use it.
// Around each swap it sends "live:showing", which can be cancelled, and "live:shown".
import { isField } from "./fields.js";
import { fingerLifted } from "./guard.js";
import { morph } from "./morph.js";

// This stops every module that would take a form over, as they all import this one.
if (document.querySelector(".plain-forms")) throw new Error("This browser is too old for live pages.");

export const liveRoot = document.getElementById("live");

// The newest revision that has arrived. The page shows an older one if that swap was cancelled.
export let revision = liveRoot.dataset.revision;

let exchange = null;

// Both resolve, once any swap is over, to { xhr, swapped }. Only one may be under way.
export function get(headers = {}) {
  const send = () => htmx.trigger(liveRoot, "live:behind");
  return request(send, headers, (xhr) => (xhr.status === 200 ? {} : null));
}

// `mannerOf(xhr)` gives the options for `show`, or nothing if the reply is not to be shown.
export function post(values, mannerOf) {
  const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "" };
  const path = location.pathname + location.search;
  // A failure is read from the xhr.
  const send = () => htmx.ajax("POST", path, { source: liveRoot, values }).catch(() => {});
  return request(send, headers, mannerOf);
}

//   own      it answers this phone's tap
//   insist   it is wanted even if it interrupts typing
//   prepare  is called first
export function show(fresh, { own = false, insist = false, prepare } = {}) {
  prepare?.();
  const detail = { fresh, own, insist, newScreen: fresh.dataset.screen !== liveRoot.dataset.screen };
  if (!document.dispatchEvent(new CustomEvent("live:showing", { detail, cancelable: true }))) return;

  keepingFieldInPlace(() => {
    if (detail.newScreen) {
      liveRoot.querySelector("main").replaceChildren();
      scrollTo(0, 0);
    }
    morph(liveRoot, fresh);
  });
  htmx.process(liveRoot);
  document.dispatchEvent(new CustomEvent("live:shown", { detail }));
}

async function request(send, headers, mannerOf) {
  const xhr = await new Promise((finish) => {
    exchange = { finish, headers, mannerOf };
    send();
  });
  return { xhr, swapped: await exchange.swapping };
}

async function swapIn(fresh, manner) {
  // Not a page of ours, but perhaps a Wi-Fi sign-in portal's.
  if (!fresh) return false;
  // A parser with no scripting reads these as elements, which would then join their forms.
  for (const fallback of fresh.querySelectorAll("noscript")) fallback.remove();
  await fingerLifted();
  revision = fresh.dataset.revision;
  show(fresh, manner);
  return true;
}

function keepingFieldInPlace(change) {
  const field = document.activeElement;
  const top = field.getBoundingClientRect().top;
  change();
  if (isField(field) && liveRoot.contains(field)) scrollBy(0, field.getBoundingClientRect().top - top);
}

htmx.defineExtension("morph", {
  onEvent(name, { target, detail }) {
    if (target !== liveRoot) return;
    if (name === "htmx:configRequest") {
      Object.assign(detail.headers, exchange.headers);
    } else if (name === "htmx:beforeSend") {
      detail.xhr.addEventListener("loadend", () => exchange.finish(detail.xhr));
    } else if (name === "htmx:beforeSwap") {
      exchange.manner = exchange.mannerOf(detail.xhr);
      detail.shouldSwap = Boolean(exchange.manner);
      detail.isError = false;
    }
  },
  handleSwap(style, _target, fragment) {
    if (style !== "morph") return false;
    exchange.swapping = swapIn(fragment.firstElementChild, exchange.manner);
    return true;
  },
});
