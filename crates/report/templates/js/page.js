// The page: builds each analysis when it is needed, and keeps the reader's choice in the address.
//
// An address ends like #board=english&start=c2&finish=f5&measure=solutions. It is the only memory that the page has,
// so a reload, the Back button and a link from a colleague all work in the same way.

const articles = [...document.querySelectorAll("article")];
const explorers = new Map();
/** The explorer that the address describes, once there is one. */
let current = null;

/** The explorer of an article, which is unfolded and built first if need be. */
function explorerOf(article) {
  const details = article.querySelector("details");
  if (details) details.open = true;
  if (!explorers.has(article)) {
    const folded = article.querySelector("noscript");
    if (folded) folded.outerHTML = folded.textContent;
    prepareTables(article);
    explorers.set(article, new Explorer(article, writeAddress));
  }
  return explorers.get(article);
}

/** Only a jump to another part of the page is a step for the Back button. */
function writeAddress(explorer, isJump) {
  current = explorer;
  document.getElementById("bad-address").hidden = true;
  const write = () => {
    const fragment = `#${new URLSearchParams(current.address())}`;
    if (isJump || fragment !== location.hash) history[isJump ? "pushState" : "replaceState"]("seen", "", fragment);
  };
  // Browsers limit how often a page may change its address, so a burst of choices is written once.
  if (isJump) write();
  else queueMicrotask(write);
}

/** Takes a board that is being closed out of the address. A link to it would otherwise change nothing, and so not open it. */
function leaveAddress(article) {
  if (current?.article !== article && !article.contains(document.getElementById(location.hash.slice(1)))) return;
  current = null;
  history.replaceState("seen", "", location.href.split("#")[0]);
}

/** Shows what the address names. Returns the element to bring into view, if any. */
function followAddress() {
  const notice = document.getElementById("bad-address");
  const fragment = location.hash.slice(1);
  notice.hidden = true;
  if (!fragment.includes("=")) return followAnchor(fragment);

  const address = new URLSearchParams(fragment);
  const named = articles.find(({ dataset }) => dataset.board === (address.get("board") ?? dataset.board));
  current = named && explorerOf(named);
  const lacking = current?.restore(address) ?? [`board ${address.get("board")}`];
  notice.hidden = lacking.length === 0;
  notice.textContent = `The address names what this report does not have: ${lacking.join(", ")}.`;
  return notice.hidden ? named.querySelector(".explorer").parentElement : notice;
}

/** A link to a part of the page, such as #pairs-2, replaces the choice in the address, so this puts it back. */
function followAnchor(id) {
  if (!id) {
    current?.reset();
    current = null;
    return null;
  }
  const article = articles[id.match(/-(\d+)$/)?.[1] - 1];
  const explorer = article && explorerOf(article);
  if (current) writeAddress(explorer ?? current, false);
  return document.getElementById(id);
}

prepareTables(document);
for (const article of articles) {
  const details = article.querySelector("details");
  if (!details) explorerOf(article);
  // A search within the page opens a board too.
  details?.addEventListener("toggle", () => details.open && explorerOf(article));
  details?.firstChild.addEventListener("click", (event) => {
    if (details.open) return leaveAddress(article);
    event.preventDefault();
    writeAddress(explorerOf(article), false);
  });
}
addEventListener("beforeprint", () => articles.forEach(explorerOf));

// An entry of the history that has been seen carries a mark. There the browser restores the reader's own place.
function arrive() {
  const isNew = history.state === null;
  const target = followAddress();
  if (isNew) target?.scrollIntoView();
  history.replaceState("seen", "");
}
addEventListener("hashchange", arrive);
arrive();
