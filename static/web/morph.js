// Brings the page in line with new HTML without disturbing the person using it.
//   data-keep   a script put this here, so leave it be
//   data-own    its children are not the server's
//   data-stays  a hidden field that keeps its value while its form is being typed in
import { isBeingTypedIn, isEdited, isField, isInUse, revert } from "./fields.js";

export function morph(old, fresh) {
  if (!isElement(old)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.matches("[data-keep], [data-own]")) return;
  // The server knows a double tap by its form's token, so an update between the two must not change that.
  if (old.name === "csrfmiddlewaretoken") return;
  if (old.matches("[data-stays]") && isBeingTypedIn(old.form)) return;
  if (isStartOfAnEdit(old)) return;

  const untouched = isField(old) && !isEdited(old);
  const picked = old.matches("select") && !untouched ? old.value : null;
  morphAttributes(old, fresh);
  morphChildren(old, fresh);
  if (untouched) revert(old);
  else if (picked !== null && [...old.options].some(({ value }) => value === picked)) old.value = picked;
}

// A hidden `initial-NAME` tells the server what the field NAME held before it was edited. It must keep that value,
// so that the server can ask before the edit overwrites anything newer.
function isStartOfAnEdit(element) {
  const field = element.matches("[name^=initial-]") && element.form.elements[element.name.replace("initial-", "")];
  return isElement(field) && isEdited(field);
}

function morphAttributes(old, fresh) {
  // Whether a panel or a popup is open is up to its reader.
  const isServers = ({ name }) => name !== "open" && name !== "data-open";
  for (const { name } of [...old.attributes].filter(isServers)) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of [...fresh.attributes].filter(isServers)) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function morphChildren(old, fresh) {
  const unmatched = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((node) => [takeMatch(unmatched, node), node]);
  const kept = unmatched.filter((node) => isElement(node) && (node.matches("[data-keep]") || isInUse(node)));
  for (const node of unmatched) {
    if (!kept.includes(node)) node.remove();
  }

  let cursor = old.firstChild;
  for (const [match, node] of pairs) {
    // Text is cheap to move; an element would lose its focus or close.
    const stepsOver = (other) => kept.includes(other) || (isElement(match) && !isElement(other));
    while (cursor && cursor !== match && stepsOver(cursor)) cursor = cursor.nextSibling;

    if (match && match === cursor) cursor = cursor.nextSibling;
    else old.insertBefore(match ?? document.importNode(node, true), cursor);
    if (match) morph(match, node);
  }
}

function takeMatch(candidates, fresh) {
  const index = candidates.findIndex((old) => canBecome(old, fresh));
  return index < 0 ? null : candidates.splice(index, 1)[0];
}

function canBecome(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return false;
  if (!isElement(old)) return true;
  // A whole page's hidden stamp fields are absent from fragments, and must not be mistaken for other inputs.
  if (old.nodeName === "INPUT" && old.name !== fresh.name) return false;
  return old.id === fresh.id && (old.id !== "" || !old.matches("[data-keep]"));
}

function isElement(node) {
  return node instanceof Element;
}
