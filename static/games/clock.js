// Runs on the times that the server sent, so a phone whose own clock is wrong still agrees with the others.
(() => {
  const pad = number => String(number).padStart(2, "0");
  let shownAt = Date.now();

  function tick() {
    for (const face of document.querySelectorAll("[data-seconds]")) {
      const seconds = Number(face.dataset.seconds) + Math.floor((Date.now() - shownAt) / 1000);
      const minutes = Math.floor(seconds / 60);
      const start = minutes >= 60 ? `${Math.floor(minutes / 60)}:${pad(minutes % 60)}` : minutes;
      face.textContent = `${start}:${pad(seconds % 60)}`;
    }
  }

  function localise() {
    const style = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
    for (const time of document.querySelectorAll("time")) {
      time.textContent = new Date(time.dateTime).toLocaleString(undefined, style);
    }
    for (const field of document.querySelectorAll("[data-utc-offset]")) field.value = -new Date().getTimezoneOffset();
    for (const field of document.querySelectorAll("[data-moment]")) {
      const moment = new Date(field.dataset.moment), untouched = !morph.edited(field);
      field.defaultValue = `${pad(moment.getHours())}:${pad(moment.getMinutes())}`;
      if (untouched) morph.revert(field);
    }
  }

  document.addEventListener("live:shown", () => { shownAt = Date.now(); localise(); });
  setInterval(tick, 500);
  localise();
})();
