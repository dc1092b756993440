// Keeps the execution page up to date. The server draws the whole page again, and this script changes only the nodes
// that differ, so that the selection, the focus and the scroll positions survive.
// @ts-check

const pollMilliseconds = 500;
const patienceMilliseconds = 10000;

/** @param {string} text is shown above the page; empty text hides the notice. */
function notify(text) {
  const notice = document.getElementById("notice");
  if (notice && notice.textContent !== text) notice.textContent = text;
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("data-key") : null;
}

/**
 * Finds the old node that stands for a fresh one, at the cursor or after it. An element with a key matches only
 * that key. Any other node matches by its name, and never beyond an element with a key, which would then be dropped.
 * @param {ChildNode | null} cursor
 * @param {Node} fresh
 */
function findMatch(cursor, fresh) {
  for (let old = cursor; old; old = old.nextSibling) {
    if (old.nodeName === fresh.nodeName && keyOf(old) === keyOf(fresh)) return old;
    if (!keyOf(fresh) && (keyOf(old) || fresh instanceof Text)) break;
  }
  return null;
}

/**
 * Makes an old node equal to a fresh one. No old node is moved, since moving one takes its focus away.
 * @param {Node} old
 * @param {Node} fresh
 */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  /** @type {ChildNode | null} */
  let cursor = old.firstChild;
  /** @param {ChildNode | null} end */
  const dropUpTo = (end) => {
    while (cursor && cursor !== end) {
      const stale = cursor;
      cursor = cursor.nextSibling;
      stale.remove();
    }
  };
  for (const child of [...fresh.childNodes]) {
    const match = findMatch(cursor, child);
    if (match) {
      dropUpTo(match);
      cursor = match.nextSibling;
      patch(match, child);
    } else {
      old.insertBefore(child, cursor);
    }
  }
  dropUpTo(null);
}

/**
 * Stops following the newest statement if the reader is busy with the one that is shown. Otherwise selected text
 * would vanish, or a click on Cancel would hit another statement than the reader meant.
 * @param {Document} fresh
 * @returns {boolean} whether it has done so
 */
function pinIfInUse(fresh) {
  const url = new URL(location.href);
  const shown = document.querySelector("article");
  if (!shown || url.searchParams.has("query") || fresh.getElementById(shown.id)) return false;
  const selection = getSelection();
  const isSelected = selection && !selection.isCollapsed && selection.containsNode(shown, true);
  if (!isSelected && !shown.querySelector("button:hover, button:focus")) return false;
  url.searchParams.set("query", shown.id);
  history.replaceState(null, "", url);
  return true;
}

/** Fetches the page at the present address, and shows what has changed. */
async function refresh() {
  const address = location.href;
  const url = new URL(address);
  url.searchParams.set("since", document.body.dataset.version ?? "");
  const reply = await fetch(url, { signal: AbortSignal.timeout(patienceMilliseconds) });
  const text = await reply.text();
  const isPage = reply.headers.get("Content-Type")?.startsWith("text/html");
  notify(isPage || reply.ok ? "" : `This page may be out of date. ${text}`);
  // While a mouse button is down, nothing may move under it, or the click would be lost. The next poll makes up for it.
  if (!isPage || address !== location.href || document.querySelector("nav:active, main:active")) return;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  if (pinIfInUse(fresh)) return;
  for (const part of ["nav", "main"]) {
    const [old, next] = [document.querySelector(part), fresh.querySelector(part)];
    if (old && next) patch(old, next);
  }
  document.body.dataset.version = fresh.body.dataset.version;
}

function notifyOfSilence() {
  notify("Shoal does not answer, so this page may be out of date. The session may have ended. Still trying.");
}

/** Shows the statement that the address now names. */
function showAddress() {
  document.body.dataset.version = "";
  refresh().catch(notifyOfSilence);
}

/** @param {string} id of the statement to cancel */
async function cancel(id) {
  const url = new URL(`cancel${location.search}`, location.href);
  url.searchParams.set("query", id);
  await fetch(url, { method: "POST" });
  await refresh();
}

// A link is followed without loading the page again, which would lose the list's scroll position.
addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("a, button[data-cancel]") : null;
  if (target instanceof HTMLButtonElement) {
    cancel(target.dataset.cancel ?? "").catch(notifyOfSilence);
  } else if (target instanceof HTMLAnchorElement && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    history.pushState(null, "", target.href);
    getSelection()?.removeAllRanges();
    scrollTo(0, 0);
    showAddress();
  }
});
addEventListener("popstate", showAddress);

async function poll() {
  await refresh().catch(notifyOfSilence);
  setTimeout(poll, pollMilliseconds);
}
poll();
