// Shows the <datalist> of the field that is being typed in, as buttons under it.
{
  const panel = Object.assign(document.createElement("div"), { className: "suggestions", hidden: true });

  const folded = (text) =>
    text
      .normalize("NFD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase();

  const choose = (field, value) => {
    // As if typed, so that the field sends every event that it would have.
    field.focus();
    field.select();
    document.execCommand("insertText", false, value);
    field.blur();
  };

  const suggest = ({ target: field }) => {
    if (!field.list) return;
    const typed = folded(field.value.trim());
    const buttons = [...field.list.options]
      .filter((option) => option.value !== field.value && folded(`${option.value} ${option.label}`).includes(typed))
      .map(({ value }) => {
        const onclick = () => choose(field, value);
        return Object.assign(document.createElement("button"), { textContent: value, tabIndex: -1, onclick });
      });
    const { left, right, bottom } = field.getBoundingClientRect();
    panel.style.inset = `${bottom + scrollY}px ${document.documentElement.clientWidth - right}px auto ${left}px`;
    panel.replaceChildren(...buttons);
    panel.hidden = buttons.length === 0;
  };

  document.body.append(panel);
  // The field keeps its focus, or half a name would be saved before the tap had landed.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  for (const name of ["click", "input"]) document.addEventListener(name, suggest);
  document.addEventListener("focusout", () => {
    panel.hidden = true;
  });
}
