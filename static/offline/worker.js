// The service worker. offline/views/worker.py serves it with its release's name, pages and files in place of RELEASE.
// It keeps what is the same for all who read one language, and `lastSeen`: what any member may read of the club.
// No game's page and no organiser's page is ever in its cache.
const { name, fallback, rules, keptRules, lastSeen, files } = JSON.parse("RELEASE");
const PATIENCE_MS = 4000;
// The time limit for a background request. While one is open, the next release's worker cannot take over.
const GIVE_UP_MS = 8000;
// While a game or a live page is open, the club is looked at no more often than this.
const LOOK_EVERY_MS = 5 * 60_000;

let lookedAt = 0;
let checking = Promise.resolve();

async function install() {
  await keepPages();
  await keepFiles(files);
  await keepLastSeen();
  await self.skipWaiting();
}

async function activate() {
  const others = (await caches.keys()).filter((other) => other !== name);
  // If the next release is already being installed, one of them is its worker's, which will tidy up itself.
  const { installing, waiting } = self.registration;
  if (!installing && !waiting) await Promise.all(others.map((other) => caches.delete(other)));
  await self.clients.claim();
}

function cached(url) {
  return caches.match(url, { cacheName: name, ignoreVary: true });
}

async function keepFiles(paths) {
  const isKept = await Promise.all(paths.map(cached));
  await (await caches.open(name)).addAll([...new Set(paths.filter((_path, place) => !isKept[place]))]);
}

// Fetches a page and the files that it names, unless the kept one still suits this reader. Tells whether it changed.
async function keepPage(path) {
  const headers = { "If-None-Match": (await cached(path))?.headers.get("ETag") ?? "" };
  const response = await fetch(path, { headers, cache: "no-store", signal: AbortSignal.timeout(GIVE_UP_MS) });
  if (response.status === 304) return false;
  // Another release's page needs that release's scripts, so it is left to that release's worker.
  if (!response.ok || response.headers.get("X-Release") !== name) throw new Error(`Cannot keep ${path}.`);
  // A copy of the text is kept, because the time limit aborts the response itself if the files take long to come.
  const text = await response.text();
  await keepFiles(text.match(/\/static\/[^"?#]+/g));
  await (await caches.open(name)).put(path, new Response(text, response));
  return true;
}

async function keepPages() {
  return [await keepPage(fallback), await keepPage(keptRules)].includes(true);
}

// Renews the kept pages if the language, the units or the right to start games has changed.
// Installing a new worker for each such change would be simpler, but Chromium cuts off a page that is being fetched
// as one worker replaces another, and under Playwright it then hangs.
async function takeOverAndRenew() {
  // A page that was loading while this worker was activated has not been claimed.
  await self.clients.claim();
  // Checks take turns, so that a slow answer in the old language cannot replace one in the new.
  checking = checking.then(keepPages).catch(() => false);
  if (await checking) await keepLastSeen();
}

// Fetches the club afresh. What was kept stays only while the site does not answer, and goes if it is no longer allowed.
async function keepLastSeen() {
  lookedAt = Date.now();
  const response = await fetch(lastSeen, { signal: AbortSignal.timeout(GIVE_UP_MS) }).catch(() => null);
  // Opening the cache after a newer worker has deleted it would make it again.
  if (!response || !isOurs(response) || response.status >= 500 || !(await caches.has(name))) return;
  const cache = await caches.open(name);
  await (response.status === 200 ? cache.put(lastSeen, response) : cache.delete(lastSeen, { ignoreVary: true }));
}

// Brings the kept club up to date once a page has come, whose answer may have admitted this phone or refused it.
async function afterPage(response, pathname) {
  if (response.headers.has("X-Club-Only")) await (await caches.open(name)).delete(lastSeen, { ignoreVary: true });
  else if (response.type !== "opaqueredirect" && (!/^\/[gw]\//.test(pathname) || isDueALook())) await keepLastSeen();
}

function isDueALook() {
  return Date.now() - lookedAt > LOOK_EVERY_MS;
}

function isOurs({ headers }) {
  return headers.get("Content-Security-Policy")?.includes("manifest-src");
}

async function navigate(request) {
  const { pathname, search } = new URL(request.url);
  const instead = () => cached(pathname.endsWith(rules) ? keptRules : fallback);
  if (pathname === fallback) return (await instead()) ?? fetch(request);
  const answer = fetch(request).then(
    async (response) => (isDown(response, pathname) && (await instead())) || response,
    async (error) => (await instead()) ?? Promise.reject(error),
  );
  if (search || !isPlayable(pathname)) return answer;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  return Promise.race([answer, late.then(async () => (await instead()) ?? answer)]);
}

// Tells whether an answer means that the site is down. A proxy or a Wi-Fi portal can give any status, but lacks the
// site's own header. The site's own 503 says why, which matters on a page that cannot be played offline.
function isDown({ ok, type, status, headers }, pathname) {
  const isFile = ok && !headers.get("Content-Type")?.startsWith("text/html");
  if (type === "opaqueredirect" || isFile) return false;
  return !isOurs({ headers }) || (status === 503 && isPlayable(pathname));
}

function isPlayable(pathname) {
  return pathname === "/" || pathname === rules || /^\/g\/\w+\/$/.test(pathname);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.waitUntil(takeOverAndRenew()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method === "POST" && pathname === "/new/") {
    const instead = () => Response.redirect(fallback, 303);
    event.respondWith(fetch(request).then((response) => (isDown(response, pathname) ? instead() : response), instead));
  } else if (request.method === "GET" && request.mode === "navigate") {
    const answer = navigate(request);
    event.respondWith(answer);
    event.waitUntil(answer.then((response) => afterPage(response, pathname)));
  } else if (pathname.startsWith("/static/")) {
    event.respondWith(cached(request.url).then((response) => response ?? fetch(request)));
  } else if (request.headers.has("HX-Request") && request.method === "GET" && isDueALook()) {
    event.waitUntil(keepLastSeen());
  }
});
