// The label that says whether the page is live. Its words are in its own data attributes.

const FLICKER_MS = 500;

let timer = 0;

export function showLinkState(state) {
  const label = document.getElementById("link-state");
  clearTimeout(timer);
  if (!label) return;
  // An answer that comes at once is not worth a flicker.
  if (state === "catching-up" && label.dataset.state === "live") timer = setTimeout(say, FLICKER_MS, label, state);
  else say(label, state);
}

function say(label, state) {
  const words = label.getAttribute(`data-${state}`);
  label.dataset.state = state;
  if (label.textContent !== words) label.textContent = words;
}
