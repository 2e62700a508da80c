// For every page: installs the service worker, and sends what waits for games that are not on show.
import { GAME, storedUnder, tapsOf } from "../games/taps/queue.js";
import "../web/language-switch.js";
import { fill, loadTemplates, OFFLINE, reader } from "./client-templates.js";
import { allCopies, dropOldCopies, forget, hasPlayedOffline, keep, storedCopy, waitingFor } from "./copies.js";
import { fetchMissions, sendWaiting } from "./sending.js";

const RETRY_MS = 3000;
// A tap younger than this is still its own page's to send.
const ABANDONED_MS = 10_000;
export const TYPED_GAME = "mib-new-game";

const sent = new Map();
let busy = false;
let told = "[]";

// Returns the copies of the other games that have taps to send. With no copy, a tap says where it was made.
function unsentGames() {
  const ids = new Set([...storedUnder("mib:").keys()].map((name) => name.split(":")[0]));
  return [...ids].flatMap((id) => {
    const [tap] = waitingFor(id);
    if (id === GAME || !tap || !(tap.offline || Date.now() - tap.order > ABANDONED_MS)) return [];
    const copy = storedCopy(id) ?? { id, path: tap.from?.match(/\/g\/\w+\//)?.[0] };
    return copy.path || copy.claim ? copy : [];
  });
}

async function sendOthers() {
  if (busy || document.hidden) return;
  busy = true;
  try {
    for (const copy of unsentGames()) {
      // An obstacle is tried once for each page, and then left to the game's own.
      const now = sent.get(copy.id)?.obstacle ? {} : await sendWaiting(copy);
      if (now.copy) sent.set(copy.id, now.copy);
    }
    await tell();
  } finally {
    busy = false;
  }
}

// Says at the top of the page what was sent, or why it could not be.
async function tell() {
  const main = document.querySelector("main.page");
  const games = [...sent.values()].map((copy) => ({
    link: copy.obstacle ? `${OFFLINE}?game=${copy.id}` : copy.path,
    names: copy.seats?.map(({ name }) => name).join(", "),
    obstacle: copy.obstacle,
    inQuestion: copy.inQuestion,
    refused: tapsOf(copy.id).some(({ refusal }) => refusal),
  }));
  if (!main || JSON.stringify(games) === told || !(await loadTemplates())) return;
  told = JSON.stringify(games);
  document.getElementById("sent-games")?.remove();
  main.prepend(fill("sent-games", { games }));
  // The offline home page was drawn before the server answered.
  document.getElementById("not-answering")?.remove();
  for (const { id } of sent.values()) {
    if (!waitingFor(id).length) document.querySelector(`#held-${id} .only-here`)?.remove();
  }
}

// Fetches each copy's missions again after a change of language or units, or if its link gave an error page.
async function renewCopies() {
  for (const copy of allCopies().filter(({ id, path }) => path && id !== GAME)) {
    const isInDoubt = location.pathname.startsWith(copy.path) && !document.getElementById("live");
    const found = (isInDoubt || copy.reader !== reader()) && (await fetchMissions(copy));
    const latest = storedCopy(copy.id);
    if (found && latest?.path && !hasPlayedOffline(latest)) keep({ ...latest, ...found }, latest.kept);
  }
}

async function installWorker() {
  const registration = await navigator.serviceWorker.register("/worker.js");
  // A browser looks for a new worker only some time after a page has loaded, and the signal may not last.
  if (registration.active) registration.update().catch(() => {});
  (await navigator.serviceWorker.ready).active.postMessage("A page has opened.");
}

function noteForm({ target: form, submitter }) {
  if (submitter?.name === "game") forget(submitter.value);
  if (!navigator.serviceWorker?.controller || !form.matches("[action='/new/']")) return;
  try {
    // If the network has gone, the page that comes instead starts with what was typed.
    const typed = new FormData(form);
    sessionStorage.setItem(TYPED_GAME, JSON.stringify({ names: typed.getAll("name"), edition: typed.get("edition") }));
  } catch {
    // Storage is off.
  }
}

if (!document.querySelector(".plain-forms")) installWorker().catch(() => {});
document.addEventListener("submit", noteForm);
addEventListener("online", sendOthers);
setInterval(sendOthers, RETRY_MS);
dropOldCopies();
renewCopies();
sendOthers();
