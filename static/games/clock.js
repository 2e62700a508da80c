// Times as this phone should show them. Timers run on from the figures that the server sent,
// so a phone whose own clock is wrong still agrees with the others.
import { isEdited, revert } from "../web/fields.js";

const MOMENT_STYLE = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };

let shownAt = Date.now();

function twoDigits(number) {
  return String(number).padStart(2, "0");
}

function clockFace(seconds) {
  const minutes = Math.floor(seconds / 60);
  const start = minutes >= 60 ? `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}` : minutes;
  return `${start}:${twoDigits(seconds % 60)}`;
}

function runTimers() {
  const elapsed = Math.floor((Date.now() - shownAt) / 1000);
  for (const timer of document.querySelectorAll("[data-seconds]")) {
    timer.textContent = clockFace(Number(timer.dataset.seconds) + elapsed);
  }
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, MOMENT_STYLE);
  }
  for (const field of document.querySelectorAll("[data-utc-offset]")) {
    field.value = -new Date().getTimezoneOffset();
  }
  for (const field of document.querySelectorAll("[data-moment]")) {
    const moment = new Date(field.dataset.moment);
    const untouched = !isEdited(field);
    field.defaultValue = `${twoDigits(moment.getHours())}:${twoDigits(moment.getMinutes())}`;
    if (untouched) revert(field);
  }
}

document.addEventListener("live:shown", () => {
  shownAt = Date.now();
  showLocalTimes();
});
setInterval(runTimers, 500);
showLocalTimes();
