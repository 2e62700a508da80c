// What a person has done to a form's fields, as against what the server put in them.

const FIELDS = "input:not([type=hidden]), textarea, select";
const TEXT_FIELDS = "input[type=text], input:not([type]), textarea";

export function isField(element) {
  return element.matches(FIELDS);
}

export function isEdited(field) {
  if (field.options) return field.selectedIndex >= 0 && field.selectedIndex !== defaultIndex(field);
  if (isToggle(field)) return field.checked !== field.defaultChecked;
  return field.value !== field.defaultValue;
}

export function revert(field) {
  if (field.options) field.selectedIndex = defaultIndex(field);
  else if (isToggle(field)) field.checked = field.defaultChecked;
  else if (isEdited(field)) field.value = field.defaultValue;
}

export function isBeingTypedIn(element) {
  const focused = document.activeElement;
  return element.contains(focused) && focused.matches(TEXT_FIELDS) && isEdited(focused);
}

export function holdsUnsentText(element) {
  return [...element.querySelectorAll(TEXT_FIELDS)].some(isEdited);
}

// Someone is typing in this element, or has a popup open in it.
export function isInUse(element) {
  const popups = [element, ...element.querySelectorAll("[popover]")].filter((each) => each.matches("[popover]"));
  return isBeingTypedIn(element) || popups.some((popup) => popup.getClientRects().length > 0);
}

function isToggle(field) {
  return field.type === "checkbox" || field.type === "radio";
}

function defaultIndex(select) {
  const index = [...select.options].findLastIndex((option) => option.defaultSelected);
  return Math.max(index, 0);
}
