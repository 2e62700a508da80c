// The game as this phone has it: the server's last word (a copy), and on top of that the taps that wait.
import { eventsWithIncidents, INCIDENTS, listPoints, withIncident } from "./armies.js";
import { addUp, apply, relabel, start, tidy } from "./rules.js";

export const EVENTS = ["activate", "interact", "claim", "status", "end-turn", "end-game"];
const PLACES = ["zone", "slot"];

// What a tap asks for, with what was typed.
export function commandOf({ values }) {
  const typed = Object.fromEntries(Object.entries(values).map(([name, list]) => [name, list.at(-1)]));
  const { do: spelled, ...rest } = typed;
  return { ...rest, ...JSON.parse(spelled) };
}

// The taps that the copy does not hold yet. A reply can be lost, so some that wait may be in it.
function unheard(copy, taps) {
  return taps.slice(taps.findLastIndex(({ key }) => copy.keys.some((start) => key.startsWith(start))) + 1);
}

// Gives the copy's fields as they now stand, with `state` once play has begun.
export function gameOf(copy, taps, table) {
  const game = { ...copy, seats: copy.seats.map((seat) => ({ ...seat })), events: [...copy.events] };
  const waiting = unheard(copy, taps);
  const takenBack = waiting.map((tap) => tap.undoes);
  for (const place of PLACES) {
    for (const seat of game.seats) {
      seat[place] ??= table[`${place}s`].find((value) => !game.seats.some((other) => other[place] === value));
    }
  }
  // Of the taps that are taken back, only the latest that the server has stored can be found in the copy.
  game.events = game.events.filter(({ key }) => !key || !takenBack.some((other) => other?.startsWith(key)));
  game.state = replay(game);
  for (const tap of waiting.filter(({ key, undoes }) => !undoes && !takenBack.includes(key))) {
    (game.state ? play : prepare)(game, commandOf(tap), tap, table);
  }
  return game;
}

// Of the missions that have been chosen.
export function slugsOf({ primary, seats }) {
  return [primary, ...seats.map(({ secondary }) => secondary)].filter(Boolean);
}

// A club can reword a mission after a phone has fetched it.
export function hasItsMissions(copy) {
  const isHeld = (slug) => copy.missions[slug] && copy.missions[slug].digest === copy.digests?.[slug];
  return Boolean(copy.missions) && slugsOf(copy).every(isHeld);
}

export function isReady({ primary, seats }) {
  return Boolean(primary) && seats.every(({ secondary }) => secondary);
}

function replay(game) {
  if (game.stage !== "play") return null;
  const step = (state, event) => [apply(state, event), state].find(({ refusal }) => !refusal);
  return game.events.reduce(step, start(game, game.missions));
}

function prepare(game, { type, player, value, ...command }, tap) {
  const seat = game.seats.find((each) => each.player === player);
  if (type === "primary" && game.missions[value]) game.primary = value;
  if (type === "secondary" && seat) seat.secondary = value;
  if (PLACES.includes(type) && seat) {
    const holder = game.seats.find((each) => each[type] === value);
    if (holder) holder[type] = seat[type];
    seat[type] = value;
  }
  if (type === "start") {
    game.primary = command.primary;
    for (const each of game.seats)
      Object.assign(
        each,
        command.seats.find(({ player }) => player === each.player),
      );
  }
  if ((type === "start" || (type === "stage" && command.to === "play")) && isReady(game)) {
    Object.assign(game, { stage: "play", started: tap.order / 1000 });
    game.state = replay(game);
  }
}

function play(game, { turn, ...command }, tap, table) {
  if (EVENTS.includes(command.type)) {
    const event = { ...command, at: tap.order / 1000 };
    if (event.trooper) event.trooper = relabel(tidy(event.trooper), table.trooper.shown, table.trooper.stored);
    // A checkbox says "on".
    if (event.slowpoke) event.slowpoke = true;
    const after = apply(game.state, event);
    // It stays in the list of unsent taps, and the server will count it or ask about it.
    if (after.refusal || turn !== game.state.turn) return;
    game.events.push(event);
    game.state = after;
    // Survivors that were counted at an earlier end must not decide the next.
    if (after.ending || game.seats.every(({ survivors }) => survivors === null)) return;
    for (const seat of game.seats) seat.survivors = null;
  } else if (INCIDENTS.includes(command.type)) {
    const accepted = game.seats.filter((seat) => seat.survivors === listPoints(game.armies, seat));
    game.armies = withIncident(game.armies, { ...command, turn: turn ?? game.state.turn, at: tap.order / 1000 });
    if (game.confirmed || accepted.length === 0) return;
    // A figure that came from a list does not outlive a change to it.
    for (const seat of accepted) if (seat.survivors !== listPoints(game.armies, seat)) seat.survivors = null;
  } else if (command.type === "undo") {
    game.events = game.events.filter(({ id }) => !id || id !== command.item);
  } else if (command.type === "survivors" || command.type === "confirm") {
    for (const seat of game.seats) {
      const [text, shown] = ["survivors", "shown"].map((field) => command[`${field}-${seat.player}`]);
      const survivors = addUp(text ?? "?");
      // Skip a field that is as the page showed it, or as a page that is behind last sent it.
      const isBehind = shown !== `${seat.survivors ?? ""}`;
      const unedited = isBehind ? (seat.typed ?? shown) : shown;
      if (Number.isNaN(survivors) || text === unedited) continue;
      if (!command.accepted) Object.assign(seat, { survivors, typed: text });
      else if (survivors === listPoints(game.armies, seat)) seat.survivors = survivors;
    }
  }
  game.state = replay(game);
}

// The game as a game record (docs/game-record.md).
export function recordOf(game) {
  const moment = (seconds) => (seconds ? new Date(seconds * 1000).toISOString() : undefined);
  const nameOf = (number) => game.seats.find(({ player }) => player === number)?.name;
  // Only a club's mission is stated in full.
  const stated = (slug) => game.missions[slug].stated ?? slug;
  const isClubs = slugsOf(game).some((slug) => game.missions[slug].stated);
  const { lists = [], incidents = [] } = game.armies ?? {};
  const troopersOf = (seat) => lists.find(({ player }) => player === seat.player)?.troopers;
  return {
    format: "mib-game",
    version: lists.length + incidents.length > 0 ? 3 : isClubs ? 2 : 1,
    primary: stated(game.primary),
    players: game.seats.map((seat) => ({
      name: seat.name,
      secondary: stated(seat.secondary),
      zone: seat.zone,
      initiative_slot: seat.slot,
      surviving_points: seat.survivors,
      adjustment: seat.adjustment,
      troopers: troopersOf(seat)?.map(({ name, cost, lieutenant }) => ({
        name,
        cost,
        lieutenant: lieutenant || undefined,
      })),
      app: { number: seat.player, army: seat.army },
    })),
    events: eventsWithIncidents(game).map(({ id, key, at, player, slowpoke, special, ...event }) => ({
      ...event,
      ...(isClubs ? { flag: slowpoke ?? special } : { slowpoke, special }),
      player: event.type === "end-turn" ? undefined : nameOf(player),
      app: { at: moment(at) },
    })),
    app: { ...game.app, id: game.id, started_at: moment(game.started) },
  };
}
