// The taps that the server has not yet stored, kept across reloads. Each is:
//   key        random, and makes a repeat harmless
//   order      its place in the queue, and roughly when it was made
//   values     the form's fields, each a list; only the server reads them
//   seen       the revision that its maker was looking at
//   label      what to call it
//   undoable, lasting, movesTurn   the flags of its button; release 1.0.0 stored only `lasting`
//   popup      the id of the popup that it answered
//   from, next where it was made, and where to go once it is stored
//   undoes     the key of the tap that it takes back
//   tried, crashes, refusal        what has come of sending it
// A tap can outlive the release that queued it, so these names must keep their meanings.

// One storage item for each tap, so that two tabs cannot overwrite each other's.
const PREFIX = `mib:${document.getElementById("taps").dataset.game}:`;

// Memory stands in if storage is off or full.
const unstored = new Map();

export function allTaps() {
  const taps = new Map(unstored);
  try {
    for (const [name, json] of Object.entries(localStorage)) {
      if (name.startsWith(PREFIX)) taps.set(name.slice(PREFIX.length), JSON.parse(json));
    }
  } catch {
    // Storage is off.
  }
  return [...taps.values()].sort((a, b) => a.order - b.order);
}

export function pendingTaps() {
  return allTaps().filter((tap) => !tap.refusal);
}

// The pending taps, less those that have been taken back and the taps that take them back.
export function standingTaps() {
  const pending = pendingTaps();
  return pending.filter((tap) => !tap.undoes && !pending.some((other) => other.undoes === tap.key));
}

export function add(details) {
  const order = Math.max(Date.now(), (allTaps().at(-1)?.order ?? 0) + 1);
  const tap = { key: randomKey(), order, ...details };
  save(tap);
  return tap;
}

export function save(tap) {
  try {
    localStorage.setItem(PREFIX + tap.key, JSON.stringify(tap));
  } catch {
    unstored.set(tap.key, tap);
  }
}

export function drop(tap) {
  unstored.delete(tap.key);
  try {
    localStorage.removeItem(PREFIX + tap.key);
  } catch {
    // Storage is off.
  }
}

// crypto.randomUUID is missing over plain HTTP.
function randomKey() {
  const parts = crypto.getRandomValues(new Uint32Array(4));
  return [...parts].map((part) => part.toString(36)).join("-");
}
