// A viewer that strips scripts also strips the data, so :has(script) hides dead controls.
document.head.appendChild(document.createElement("style")).textContent = `
  @media screen { :has(> script) > .ulplab-scripted { display: block !important } :has(> script) > .ulplab-still { display: none } }
  .ulplab-slider label { display: inline-flex; align-items: center; gap: .6em; margin: .3em 1.6em .3em 0 }
  .ulplab-slider input { width: min(18em, 50vw) }
  .ulplab-chart > div { width: fit-content }
  .ulplab-chart > div > img { display: block; margin: 0 }
  .ulplab-key, .ulplab-sortable :is(th, button) { cursor: pointer }
  .ulplab-key[aria-pressed=false] { opacity: .45 }
  :is(.ulplab-chart, .ulplab-slider, .ulplab-table) :focus-visible { outline: 2px solid #2f8fd8 !important; outline-offset: 1px }
  .ulplab-chart :focus:not(:focus-visible) { outline: none }
  .ulplab-sortable th[aria-sort=ascending]::after { content: " ▲" / "" }
  .ulplab-sortable th[aria-sort=descending]::after { content: " ▼" / "" }
  .ulplab-tip, .ulplab-dot { position: fixed; z-index: 9999; pointer-events: none }
  .ulplab-tip { max-width: 80vw; padding: .3em .6em; border-radius: 4px; background: #222; color: #fff;
    outline: 1px solid #888; font: 13px/1.4 system-ui, sans-serif; white-space: pre-line }
  .ulplab-dot { width: 8px; height: 8px; margin: -6px; border: 2px solid #222; border-radius: 50%; outline: 1px solid #fff }
  .ulplab-voice { position: fixed; top: 0; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
  @media print { .ulplab-tip, .ulplab-dot { display: none } }`;

// Listeners on the window serve every chart, slider and table, also those that come later.
const on = (type, selector, act) => addEventListener(type, event => {
  const element = event.target.closest?.(selector);
  if (element) act(element, event);
}, true);

// onKeys keeps from Jupyter the keys that an element uses, and leaves it all others, such as Ctrl+S.
// Without an action, the browser's own is taken.
const onKeys = (selector, keys, act) => on("keydown", selector, (element, event) => {
  if (!keys.test(event.key) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey && event.key == "Enter") return;
  event.stopImmediatePropagation();
  if (!act) return;
  event.preventDefault();
  act(element, event.key);
});
const movingKeys = /^(Arrow.*|Page.*|Home|End)$/, pressingKeys = /^(Enter| )$/;

const dataOf = element => element.ulplabData ??= JSON.parse(element.querySelector(":scope > script")?.textContent ?? "null");

// say has a screen reader speak. Its element must be in the page before the text comes.
const voice = Object.assign(document.createElement("div"), {className: "ulplab-voice", ariaLive: "polite"});
on("focusin", ".ulplab-chart, .ulplab-table", () => voice.isConnected || document.body.append(voice));
const say = text => voice.textContent = text;
