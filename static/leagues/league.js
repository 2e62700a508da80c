// Conveniences for league pages. Every form works without them.
(() => {
  const ticks = () => [...document.querySelectorAll("[data-ticks] input[name=member]")];

  function showCount() {
    const label = document.querySelector("[data-tick-count]");
    if (label) label.textContent = ticks().filter(box => box.checked).length || "";
  }

  function tickAll() {
    const all = ticks().every(box => box.checked);
    for (const box of ticks()) box.checked = !all;
    showCount();
  }

  // navigator.clipboard does not exist over plain HTTP, which is how a club laptop serves the site.
  function copy(button) {
    const text = document.getElementById(button.dataset.copy).value;
    const fill = event => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    const scratch = Object.assign(document.createElement("textarea"), { className: "sr-only", readOnly: true, value: text });
    button.after(scratch);
    scratch.select();
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    scratch.remove();
    button.focus();
    if (!copied || button.textContent === button.dataset.done) return;
    const label = button.textContent;
    button.textContent = button.dataset.done;
    setTimeout(() => { button.textContent = label; }, 2000);
  }

  addEventListener("click", ({ target }) => {
    if (target.closest("[data-tick-all]")) tickAll();
    if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
  });
  addEventListener("change", showCount);
  addEventListener("pageshow", showCount);

  const zone = document.querySelector("[data-local-zone] [name=time_zone]");
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone && [...zone.list.options].some(option => option.value === here)) zone.value = here;
})();
