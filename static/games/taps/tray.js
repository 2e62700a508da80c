// The floating list of taps that are on their way or were refused. Its words are in its own data attributes.
import { trouble } from "../../web/live.js";
import { allTaps, drop, pendingTaps } from "./queue.js";
import { serverSays } from "./sender.js";

const tray = document.getElementById("taps");
const words = tray.dataset;
let drawn = "";

function draw() {
  const pending = pendingTaps();
  // A screen reader announces every redrawing.
  const content = JSON.stringify([allTaps().map((tap) => [tap.key, tap.refusal]), pending.length && progress()]);
  if (content === drawn) return;
  drawn = content;
  tray.replaceChildren(...refusedGroups().map(refusedRow));
  if (pending.length > 0) tray.append(pendingRow(pending));
}

function progress() {
  if (trouble === "gone") return words.gone;
  if (trouble) return serverSays || words.kept;
  return `${words.sending}…`;
}

// Taps that came too late share a row, unless this page is already the preview of adding them.
function refusedGroups() {
  const previewed = new URLSearchParams(location.search).getAll("fix");
  const groups = new Map();
  for (const tap of allTaps()) {
    if (!tap.refusal || previewed.includes(tap.refusal.fix)) continue;
    const name = tap.refusal.fix ? "late" : tap.key;
    groups.set(name, [...(groups.get(name) ?? []), tap]);
  }
  return [...groups.values()];
}

function pendingRow(taps) {
  const more = taps.length > 1 ? ` (${words.more.replace("#", taps.length - 1)})` : "";
  return row("unsent", taps.at(-1).label + more, `· ${progress()}`);
}

function refusedRow(taps) {
  const { message, fix } = taps[0].refusal;
  const labels = taps.map((tap) => tap.label).join("; ");
  const line = row("refused", `${words.refused}: ${labels}.`, message);
  if (fix) {
    const addLate = element("a", "button", taps.length > 1 ? words.lateAll : words.late);
    addLate.href = `${words.fixUrl}?${new URLSearchParams(taps.map((tap) => ["fix", tap.refusal.fix]))}`;
    line.append(addLate);
  }
  const dismiss = element("button", "button", words.dismiss);
  dismiss.addEventListener("click", () => {
    taps.forEach(drop);
    draw();
  });
  line.append(dismiss);
  return line;
}

function row(kind, label, note) {
  const text = element("span", "", element("b", "", label), ` ${note}`);
  return element("p", `tap ${kind}`, text);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

document.addEventListener("live:state", draw);
addEventListener("storage", draw);
draw();
