// Brings the page in line with new HTML without disturbing the person using it.
// data-keep: a script put this here, leave it be. data-own: its children are not the server's.
// data-stays: a hidden field that keeps its value while its form is being typed in.
window.morph = (() => {
  const FIELDS = "input:not([type=hidden]), textarea, select";

  function edited(field) {
    if (field.options) {
      const initial = [...field.options].findLastIndex(option => option.defaultSelected);
      return field.selectedIndex !== Math.max(initial, 0) && field.selectedIndex >= 0;
    }
    return field.checked !== field.defaultChecked || (!toggles(field) && field.value !== field.defaultValue);
  }

  const toggles = field => field.type === "checkbox" || field.type === "radio";

  function revert(field) {
    if (field.options) field.selectedIndex = Math.max([...field.options].findLastIndex(o => o.defaultSelected), 0);
    else if (toggles(field)) field.checked = field.defaultChecked;
    else if (field.value !== field.defaultValue) field.value = field.defaultValue;
  }

  const typingIn = node => node.contains(document.activeElement) && document.activeElement.matches("input[type=text], input:not([type]), textarea") && edited(document.activeElement);

  function inUse(node) {
    if (!(node instanceof Element)) return false;
    return typingIn(node) || [node, ...node.querySelectorAll("[popover]")].some(each => each.matches("[popover]") && each.getClientRects().length);
  }

  const alike = (a, b) => a.nodeName === b.nodeName && (a.id || "") === (b.id || "");

  function attributes(old, fresh) {
    const theirs = name => name === "open" && old.nodeName === "DETAILS";
    for (const { name } of [...old.attributes]) {
      if (!fresh.hasAttribute(name) && !theirs(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value && !theirs(name)) old.setAttribute(name, value);
    }
  }

  function children(old, fresh) {
    // The page's own stamp fields are absent from fragments, and must not be mistaken for other inputs.
    const fits = (a, b) => alike(a, b) && (a.nodeName !== "INPUT" || a.name === b.name);
    const unmatched = [...old.childNodes];
    const pairs = [...fresh.childNodes].map(node => {
      const index = unmatched.findIndex(other => fits(other, node) && (other.id || !other.dataset?.hasOwnProperty("keep")));
      return [index < 0 ? null : unmatched.splice(index, 1)[0], node];
    });
    const kept = new Set(unmatched.filter(node => node.hasAttribute?.("data-keep") || inUse(node)));
    for (const node of unmatched) if (!kept.has(node)) node.remove();

    let cursor = old.firstChild;
    for (const [match, node] of pairs) {
      // Text is cheap to move; an element would lose its focus or close.
      while (cursor && cursor !== match && (kept.has(cursor) || (match instanceof Element && !(cursor instanceof Element)))) {
        cursor = cursor.nextSibling;
      }
      if (match && match === cursor) cursor = cursor.nextSibling;
      else old.insertBefore(match || document.importNode(node, true), cursor);
      if (match) update(match, node);
    }
  }

  function update(old, fresh) {
    if (!(old instanceof Element)) {
      if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
      return;
    }
    if (old.hasAttribute("data-keep") || old.hasAttribute("data-own")) return;
    if (old.hasAttribute("data-stays") && typingIn(old.form)) return;
    const untouched = old.matches(FIELDS) && !edited(old);
    attributes(old, fresh);
    children(old, fresh);
    if (untouched) revert(old);
  }

  function parse(html) {
    const page = new DOMParser().parseFromString(html, "text/html");
    // A parser with no scripting reads these as elements, which would then join their forms.
    for (const fallback of page.querySelectorAll("noscript")) fallback.remove();
    return page;
  }

  return { update, parse, inUse, edited, revert };
})();
