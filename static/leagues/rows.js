// An open row of the standings fetches its games, and again whenever the standings change.

function fetchGames(within) {
  for (const games of within.querySelectorAll("details[open] > .games-of-row")) htmx.trigger(games, "row:open");
}

// This event does not bubble.
addEventListener("toggle", ({ target }) => fetchGames(target), true);
document.addEventListener("live:shown", () => fetchGames(document));
// A row can be opened before htmx is ready.
addEventListener("load", () => fetchGames(document));
