// Army lists, casualties and pacts, as tracker/rules/army_lists.py and games/presenters/armies.py have them.
// `game.armies` is what `armies_copy` there sends: this phone's own lists, and only counts of the others' losses.
import { say, templates } from "./client-templates.js";
import { isOut } from "./rules.js";

export const INCIDENTS = ["casualty", "recovery", "culprit", "pact", "pact-broken"];
const NONE = { seat: null, listed: [], lists: [], incidents: [], losses: [] };

// Returns `armies` with one waiting tap added. A form gives its numbers as text.
export function withIncident(armies, command) {
  const known = armies ?? NONE;
  const incident = { ...command };
  for (const key of ["player", "with", "by"]) {
    incident[key] = (command[key] ?? "") === "" ? undefined : Number(command[key]);
  }
  // The server will refuse it, and say why.
  if (incident.with === incident.player) return known;
  if (incident.type !== "culprit") return { ...known, incidents: [...known.incidents, incident] };
  const amended = inForce(known.incidents).get(subjectOf(incident));
  const amend = (each) => (each === amended ? { ...each, by: incident.by } : each);
  return { ...known, incidents: known.incidents.map(amend) };
}

// Returns the Victory Points by a player's list, or undefined if this phone does not have it.
export function listPoints(armies, { player }) {
  const list = armies?.lists.find((each) => each.player === player);
  return list && pointsOf(troopersOf(list, armies.incidents));
}

// Returns the values of the army templates.
export function armiesView(game) {
  const { state } = game;
  const { seat, listed, lists, incidents, losses } = game.armies ?? NONE;
  const { words } = templates;
  const nameOf = (number) => state.players.find(({ player }) => player === number)?.name;
  const standing = [...inForce(incidents).values()];
  const pacts = standing.filter(({ type }) => type === "pact").map((pact) => pactLine(pact, nameOf, state.turn));
  const counts = new Map(losses.map(([player, by, count]) => [`${player} ${by ?? "x"}`, count]));
  for (const { player, by } of standing.filter(({ trooper }) => trooper)) {
    const key = `${player} ${by === player ? "x" : (by ?? "x")}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const lost = [...counts].sort().map(([key, count]) => {
    const [name, by] = key.split(" ").map((number) => nameOf(Number(number)));
    return { text: say(words.loss[by ? 1 : 0][count > 1 ? 1 : 0], { name, by, count }) };
  });

  const shown = game.confirmed ? [] : lists.map((list) => ownList(game, list));
  const active = lists.find(({ player }) => player === state.active.player);
  const advised = (active ? advice(game, active) : []).filter((code) => seat !== null || code !== "retreat-next-turn");
  const hasOwnScreen = seat !== null && listed.length > 0 && !state.ending;
  return {
    has_lists: listed.length > 0,
    has_news: pacts.length + lost.length > 0,
    pacts,
    pact_players: state.players.map(({ player, name }) => ({
      seat: player,
      name,
      selected: player === seat && "selected",
    })),
    losses: lost.length > 0 && lost,
    advice: advised.map((code) => {
      const [text, action, status] = words.advice[code];
      const { player, name } = state.active;
      return { code, player, owner: name, text, action, command: { player, status, turn: state.turn } };
    }),
    [hasOwnScreen ? "open_lists" : "closed_lists"]: shown.length > 0 ? shown : null,
    ...(hasOwnScreen && views(state, seat, shown.length > 0)),
    counts_by_hand: state.round > 1 && !isOut(state.active) && !listed.includes(state.active.player),
  };
}

// Returns a record's events: the game's own, and each incident before the end of its turn.
export function eventsWithIncidents({ events, armies, state }) {
  const { lists, incidents } = armies ?? NONE;
  const nameOf = (number) => state.players.find(({ player }) => player === number)?.name;
  const waiting = [...incidents];
  const upTo = (last) => {
    const end = waiting.findIndex(({ turn }) => Math.min(turn, state.turn) > last);
    return waiting.splice(0, end < 0 ? waiting.length : end).map(({ turn, trooper, ...incident }) => {
      const troopers = lists.find(({ player }) => player === incident.player)?.troopers;
      const position = trooper && troopers.findIndex(({ number }) => number === trooper) + 1;
      return { ...incident, trooper: position, by: nameOf(incident.by), with: nameOf(incident.with) };
    });
  };
  let turn = 0;
  const played = events.flatMap((event) => (event.type.startsWith("end-") ? [...upTo(turn++), event] : [event]));
  return [...played, ...(state ? upTo(state.turn) : [])];
}

function subjectOf({ player, trooper, with: partner }) {
  return trooper ? `${player}:${trooper}` : `${[player, partner].sort()}`;
}

// Returns the casualties that have not recovered and the pacts that stand, by their subjects.
function inForce(incidents) {
  const standing = new Map();
  for (const incident of incidents) {
    const subject = subjectOf(incident);
    if (!["casualty", "pact"].includes(incident.type)) standing.delete(subject);
    else if (!standing.has(subject)) standing.set(subject, incident);
  }
  return standing;
}

// Returns a list's troopers, each with its `casualty` if it is down.
function troopersOf({ player, troopers }, incidents) {
  const standing = inForce(incidents);
  return troopers.map((each) => ({ ...each, casualty: standing.get(subjectOf({ player, trooper: each.number })) }));
}

function pointsOf(troopers) {
  return troopers.reduce((sum, { cost, casualty }) => sum + (casualty ? 0 : cost), 0);
}

function advice({ state, armies: { incidents }, retreat }, list) {
  if (state.ending || isOut(state.active)) return [];
  const asOf = (test) => troopersOf(list, incidents.filter(test));
  const before = asOf(({ turn }) => turn !== state.turn);
  const [wasLow, isLow] = [before, asOf(() => true)].map((troopers) => pointsOf(troopers) <= retreat);
  const retreats = state.active.status === "retreat";
  if (retreats && (wasLow || isLow)) return ["retreat-goes-on"];
  if (wasLow) return ["retreat-begins"];
  const isLeaderless = (troopers) => {
    const marked = troopers.filter(({ lieutenant }) => lieutenant);
    return marked.length > 0 && marked.every(({ casualty }) => casualty);
  };
  const isOver = isLeaderless(asOf(({ turn }) => turn < state.turn - state.players.length));
  return [
    retreats ? "retreat-ends" : isLow && "retreat-next-turn",
    isLeaderless(before) && (isOver ? "lieutenant-replaced" : "lieutenant-lost"),
  ].filter(Boolean);
}

function ownList({ state, armies, retreat }, list) {
  const { player } = list;
  const owner = state.players.find((each) => each.player === player);
  const troopers = troopersOf(list, armies.incidents);
  const points = pointsOf(troopers);
  const by = state.ending || state.active === owner ? undefined : state.active.player;
  const rows = troopers.map(({ casualty, ...trooper }) => {
    const which = { player, trooper: trooper.number };
    const opponents = state.players
      .filter((each) => each !== owner)
      .map((each) => ({ value: each.player, label: each.name, selected: each.player === casualty?.by && "selected" }));
    return {
      ...trooper,
      which,
      pressed: `${Boolean(casualty)}`,
      command: { ...(casualty ? { type: "recovery" } : { type: "casualty", by }), ...which, turn: state.turn },
      culprits: casualty && [{ value: "", label: templates.words.nobody }, ...opponents],
    };
  });
  return {
    player,
    owner: owner.name,
    points,
    threshold: retreat,
    margin: Math.max(points - retreat, 0),
    is_low: points <= retreat,
    rows,
    offered: Boolean(state.ending) && !isOut(owner) && owner.survivors !== points,
    acceptance: { [`survivors-${player}`]: `${points}`, accepted: true },
  };
}

function pactLine({ player, with: partner, terms }, nameOf, turn) {
  const breaker = (one, other) => ({ name: nameOf(one), command: { player: one, with: other, turn } });
  return {
    text: say(templates.words.pact[terms ? 1 : 0], { name: nameOf(player), partner: nameOf(partner), terms }),
    breakers: [breaker(player, partner), breaker(partner, player)],
  };
}

function views({ players, turn }, seat, hasList) {
  const place = players.findIndex(({ player }) => player === seat);
  const turnsToWait = (place - (turn % players.length) + players.length) % players.length;
  const showsOwn = hasList && turnsToWait > 0;
  return {
    views: true,
    phase: `${showsOwn ? "before" : "in"}-${turn + turnsToWait}`,
    own_checked: showsOwn && "checked",
    table_checked: !showsOwn && "checked",
  };
}
