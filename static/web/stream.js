// The server's stream of revision numbers, which repeats the latest as a heartbeat.

const HEARTBEAT_LATE_MS = 13000;
const DEAD_MS = 25000;

let source = null;
let openedAt = 0;
let heardAt = 0;

// A proxy that buffers the stream leaves it open but silent.
export function isSilent() {
  return Date.now() - heardAt > HEARTBEAT_LATE_MS;
}

export function keepOpen(url, { onRevision, onBreak }) {
  if (source && Date.now() - Math.max(openedAt, heardAt) <= DEAD_MS) return;
  close();
  openedAt = Date.now();
  source = new EventSource(url);
  source.addEventListener("message", ({ data }) => {
    heardAt = Date.now();
    onRevision(data);
  });
  for (const name of ["error", "gone"]) {
    source.addEventListener(name, () => {
      close();
      onBreak();
    });
  }
}

export function close() {
  source?.close();
  source = null;
  heardAt = 0;
}
