// A slider swaps in the position that was worked out ahead.
on("input", ".ulplab-slider > .ulplab-scripted", controls => {
  const slider = controls.parentElement, data = dataOf(slider), stage = slider.querySelector(":scope > .ulplab-stage");
  data.positions[data.start] ||= stage.innerHTML;
  let position = 0;
  const caption = [...controls.querySelectorAll("input, select")].map((input, i) => {
    const value = data.values[i][input.value];
    position = position * data.values[i].length + Number(input.value);
    input.parentElement.querySelector("output")?.replaceChildren(value);
    if (input.type == "range") input.ariaValueText = value;
    return `${input.parentElement.firstChild.textContent}= ${value}`;
  });
  slider.querySelector(":scope > .ulplab-still > span")?.replaceChildren(caption.join(", "));
  stage.style.minHeight = stage.offsetHeight + "px"; // or the page would jump
  stage.innerHTML = data.positions[position];
  for (const key of stage.querySelectorAll(".ulplab-key")) setShown(key, !hiddenUnder(slider).has(key.getAttribute("aria-label")));
});
onKeys(".ulplab-slider input", movingKeys);
onKeys(".ulplab-slider select", /^(Arrow.*|Page.*|Home|End|Enter|.)$/);

// A heading sorts its table. Numbers come before text, whichever way it goes.
on("click", ".ulplab-sortable th", heading => {
  const body = heading.closest("table").tBodies[0], ascending = heading.ariaSort != "ascending";
  const text = row => row.cells[heading.cellIndex]?.textContent ?? "";
  const number = row => /^0x/i.test(text(row)) || /^[0-9A-F]{16}$/.test(text(row)) ? NaN : parseFloat(text(row).replace("−", "-"));
  const order = (a, b) => (number(a) - number(b) || text(a).localeCompare(text(b), "en", {numeric: true})) * (ascending ? 1 : -1);
  body.append(...[...body.rows].sort((a, b) => isNaN(number(a)) - isNaN(number(b)) || order(a, b)));
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = ascending ? "ascending" : "descending";
  say(`Sorted by ${heading.textContent}, ${heading.ariaSort}`);
});
onKeys(".ulplab-sortable button", pressingKeys, button => button.click());

// What is folded away is printed too.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details.ulplab-fold:not([open])")];
  folded.forEach(details => details.open = true);
  addEventListener("afterprint", () => folded.forEach(details => details.open = false), {once: true});
});
