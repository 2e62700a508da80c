// Fetches what this browser lacks, and nothing else. This and fallbacks/ must run on iOS 10, so they are not modules.
{
  const folder = document.currentScript.src.replace("browser.js", "fallbacks/");

  const load = (name) => {
    const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${folder}${name}.css` });
    document.head.append(styles, Object.assign(document.createElement("script"), { src: `${folder}${name}.js` }));
  };

  // base.css asks the same before it hides the notice.
  if (!CSS.supports("(container-type: inline-size) and selector(:has(a))")) {
    document.documentElement.classList.add("plain-forms");
    load("plain-forms");
  }

  // Firefox on Android claims to have <datalist>, and shows nothing.
  if (/Android.*Firefox/.test(navigator.userAgent)) load("suggestions");

  const shield = document.getElementById("shield");
  if (shield) {
    if (!shield.hidePopover) load("popups");
    // iOS before 18.3 does not close a popover on a tap outside it.
    shield.addEventListener("click", () => {
      for (const popup of document.querySelectorAll("[popover]")) if (popup.offsetHeight) popup.hidePopover();
    });
  }
}
