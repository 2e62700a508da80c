// A browser that is too old for the live pages gets what one with no JavaScript does.
for (const fallback of document.querySelectorAll("body noscript")) fallback.outerHTML = fallback.textContent;
