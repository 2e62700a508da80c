// The page that the service worker gives when the server does not answer: a game that this phone holds, or their list.
import "./which-game.js";
import { fill, loadTemplates, OFFLINE, request, say, templates } from "./client-templates.js";
import { allCopies, hasRoom, keep, storedCopy, waitingFor } from "./copies.js";
import { gameOf, hasItsMissions } from "./game.js";
import { showLastSeen } from "./last-seen.js";
import { nameKey, tidy } from "./rules.js";
import { TYPED_GAME } from "./site.js";
import { titleOf } from "./views.js";

// The page stays for as long as the next takes to load.
const DOUBLE_TAP_MS = 2000;

let begunAt = 0;
const live = document.getElementById("live");
const copies = allCopies().filter((copy) => !copy.broken && hasItsMissions(copy));

function showList() {
  const games = copies.map((copy) => ({
    id: copy.id,
    link: copy.path ?? `${OFFLINE}?game=${copy.id}`,
    seats: copy.seats,
    where: titleOf(gameOf(copy, waitingFor(copy.id), templates.table)),
    onlyHere: !copy.path || waitingFor(copy.id).length > 0,
  }));
  const typed = hasRoom() ? JSON.parse(sessionStorage.getItem(TYPED_GAME)) : null;
  const names = templates.table.slots.map((number, player) => ({ number, player, typed: typed?.names[player] ?? "" }));
  const elsewhere = ![OFFLINE, "/"].includes(location.pathname);
  live.replaceWith(
    fill("home", {
      games,
      any: games.length,
      names,
      elsewhere,
      hasRoom: hasRoom(),
      again: elsewhere ? location.href : "/",
    }),
  );
  showLastSeen();
  const form = document.getElementById("new-game");
  form?.addEventListener("submit", begin);
  if (form && typed) form.elements.edition.value = typed.edition;
  // The page may only have been slow. With a query in its address, the service worker waits for it.
  if (location.pathname.startsWith("/g/") && !location.search) {
    request("/healthz").then(({ ok }) => ok && location.replace("?wait"));
  }
}

function begin(event) {
  event.preventDefault();
  if (Date.now() - begunAt < DOUBLE_TAP_MS) return;
  const names = new FormData(event.target).getAll("name").map(tidy).filter(Boolean);
  const problem = problemWith(names);
  const id = "10000000-1000-4000-8000-100000000000".replace(/0/g, () => randomHex(1));
  const seats = names.map((name, player) => ({ ...templates.blank.seats[0], player, name, zone: null, slot: null }));
  const copy = { ...templates.blank, id, seats, missions: templates.missions, claim: randomHex(32), begun: Date.now() };
  copy.app = { ...copy.app, edition: event.target.elements.edition.value };
  if (!problem && keep(copy)) {
    begunAt = Date.now();
    sessionStorage.removeItem(TYPED_GAME);
    location.assign(`${OFFLINE}?game=${id}`);
  } else {
    Object.assign(event.target.querySelector("[role=alert]"), {
      hidden: false,
      textContent: problem ?? templates.words.full,
    });
  }
}

function problemWith(names) {
  const keys = names.map(nameKey);
  const twice = names.find((_name, number) => keys.indexOf(keys[number]) < number);
  if (names.length < templates.table.fewestPlayers) return templates.words.tooFew;
  if (names.some((name) => [...name].length > templates.table.longestName)) return templates.words.tooLong;
  return twice && say(templates.words.twice, { name: twice });
}

function randomHex(length) {
  return [...crypto.getRandomValues(new Uint8Array(length))].map((byte) => (byte % 16).toString(16)).join("");
}

// htmx is not ready until the document is.
addEventListener("load", async () => {
  await loadTemplates();
  // A game that the server has yet to hear of is under the rulebook's missions, which this page has in its own words.
  for (const copy of copies.filter(({ path }) => !path))
    keep({ ...storedCopy(copy.id), missions: templates.missions }, copy.kept);
  if (copies.some(({ id }) => id === document.getElementById("taps").dataset.game)) import("../games/play.js");
  else showList();
});
