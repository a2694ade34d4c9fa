// Listeners on the document serve every chart, slider and table, also those that come later.
(() => {
  if (window.ulplabWidgets) return;
  window.ulplabWidgets = true;

  // A viewer that strips scripts also strips the data, so :has(script) hides dead controls.
  document.head.appendChild(document.createElement("style")).textContent = `
    @media screen { :has(> script) > .ulplab-scripted { display: block !important } :has(> script) > .ulplab-still { display: none } }
    .ulplab-slider label { display: inline-flex; align-items: center; gap: .6em; margin: .3em 1.6em .3em 0 }
    .ulplab-slider input { width: min(18em, 50vw) }
    .ulplab-key, .ulplab-sortable th { cursor: pointer }
    .ulplab-key { pointer-events: bounding-box }
    .ulplab-key[aria-pressed=false] { opacity: .35 }
    .ulplab-sortable th[aria-sort=ascending]::after { content: " ▲" }
    .ulplab-sortable th[aria-sort=descending]::after { content: " ▼" }
    .ulplab-tip, .ulplab-dot { position: fixed; z-index: 9999; pointer-events: none }
    .ulplab-tip { max-width: 80vw; padding: .3em .6em; border-radius: 4px; background: #222; color: #fff;
      outline: 1px solid #888; font: 13px/1.4 system-ui, sans-serif; white-space: pre-line }
    .ulplab-dot { width: 8px; height: 8px; margin: -6px; border: 2px solid #222; border-radius: 50%; outline: 1px solid #fff }`;

  const on = (type, selector, act) => document.addEventListener(type, event => {
    const element = event.target.closest?.(selector);
    if (element) act(element, event);
  }, true);
  const dataOf = element => element.ulplabData ??= JSON.parse(element.querySelector(":scope > script")?.textContent ?? "null");
  const isHidden = (chart, entry) => chart.querySelector(`.ulplab-key[data-series="${entry}"][aria-pressed=false]`);

  // ends returns the two ends of a span, or the one name that it lies at.
  function ends(axis, from, to) {
    const name = axis.names?.[Math.round(to == null ? from : (from + to) / 2)];
    return name == null || from == null ? [from, to] : [name];
  }

  // The value under the pointer.
  const [tip, dot] = ["ulplab-tip", "ulplab-dot"].map(className => Object.assign(document.createElement("div"), {className}));
  tip.role = "tooltip";
  const hideTip = () => { tip.remove(); dot.remove(); };
  const digits = v => typeof v == "number" && !Number.isInteger(v) ? Number(v.toPrecision(5)) : v;
  const spanText = (...span) => ends(...span).filter(v => v != null).map(digits).join(" to ");

  function nearest(chart, picture, pointer) {
    const box = picture.getBoundingClientRect();
    let best = null;
    JSON.parse(picture.dataset.areas).forEach(([left, top, right, bottom, x0, x1, y0, y1], p) => {
      const panel = dataOf(chart)?.[p];
      const share = (axis, v, lo, hi) => v == null ? NaN : ((axis.log ? Math.log10(v) : v) - lo) / (hi - lo);
      const toX = v => box.left + box.width * (left + (right - left) * share(panel.x, v, x0, x1));
      const toY = v => box.top + box.height * (bottom + (top - bottom) * share(panel.y, v, y0, y1));
      const inside = (x, y, slack) => x > box.left + box.width * left - slack && x < box.left + box.width * right + slack &&
        y > box.top + box.height * top - slack && y < box.top + box.height * bottom + slack;
      if (!panel || !inside(pointer.x, pointer.y, 12)) return;
      const within = (v, a, b) => Number.isFinite(b) ? Math.min(Math.max(v, Math.min(a, b)), Math.max(a, b)) : a;
      for (const series of panel.series.filter(s => !isHidden(chart, s.entry))) {
        const behind = series.style == "band" ? 12 : 0; // so that a line within it can be pointed at
        series.x.forEach((_, i) => {
          const x = within(pointer.x, toX(series.x[i]), toX(series.x2?.[i]));
          const y = within(pointer.y, toY(series.y[i]), toY(series.y2?.[i]));
          const distance = Math.hypot(x - pointer.x, y - pointer.y) + behind;
          if (inside(x, y, 1) && !(best?.distance < distance)) best = {distance, x, y, panel, series, i};
        });
      }
    });
    return best;
  }

  function showTip(event) {
    const picture = event.target.closest?.(".ulplab-chart > [data-areas]");
    const found = picture && nearest(picture.parentElement, picture, {x: event.clientX, y: event.clientY});
    if (!found) return hideTip();
    const {panel, series: s, i} = found;
    const label = axis => axis.label ? axis.label.replace(" and simulated time", "") + ": " : "";
    tip.textContent = [
      s.style == "cells" ? `${s.name}: ${s.labels?.[i] ?? digits(s.z[i])}` : s.name == panel.y.label ? "" : s.name,
      `${label(panel.x)}${spanText(panel.x, s.x[i], s.x2?.[i])}`,
      `${label(panel.y)}${s.style == "boxes" && s.y[i] === 0 ? digits(s.y2[i]) : spanText(panel.y, s.y[i], s.y2?.[i])}`,
    ].join("\n").trim();
    document.body.append(tip, dot);
    Object.assign(dot.style, {left: found.x + "px", top: found.y + "px"});
    Object.assign(tip.style, {left: 0, top: 0});
    Object.assign(tip.style, {
      left: Math.max(Math.min(found.x + 12, innerWidth - tip.offsetWidth - 20), 0) + "px",
      top: Math.max(Math.min(found.y - 10, innerHeight) - tip.offsetHeight, 0) + "px",
    });
  }
  for (const type of ["mousemove", "pointerdown"]) document.addEventListener(type, showTip, true);
  document.addEventListener("scroll", hideTip, true);

  // An entry of the legend hides its series.
  on("click", ".ulplab-key", key => {
    const wasShown = key.getAttribute("aria-pressed") == "true";
    for (const group of key.closest(".ulplab-chart").querySelectorAll(`[data-series="${key.dataset.series}"]`)) {
      if (group.matches(".ulplab-key")) group.setAttribute("aria-pressed", !wasShown);
      else group.style.display = wasShown ? "none" : "";
    }
  });
  on("keydown", ".ulplab-key", (element, event) => {
    if (event.key != "Enter" && event.key != " ") return;
    event.preventDefault();
    element.dispatchEvent(new MouseEvent("click", {bubbles: true}));
  });

  // Downloads. The CSV is that of Chart.WriteCSV.
  function csvOf(panels) {
    const cell = value => {
      const text = /^[=+\-@\t\r]/.test(value) && isNaN(value) ? "'" + value : String(value ?? "");
      return /^\s|[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    };
    const rows = panels.flatMap(panel => panel.series.flatMap(s => s.x.map((_, i) => {
      const [x, x2] = ends(panel.x, s.x[i], s.x2?.[i]), [y, y2] = ends(panel.y, s.y[i], s.y2?.[i]);
      return [s.name, panel.title, s.style, x, y, x2, y2, s.z?.[i]].map(cell).join(",") + "\n";
    })));
    return "series,panel,style,x,y,x2,y2,z\n" + rows.join("");
  }
  on("click", ".ulplab-chart a[download]", link => {
    const chart = link.closest(".ulplab-chart"), isData = link.download.endsWith(".csv");
    const text = isData ? csvOf(dataOf(chart)) : new XMLSerializer().serializeToString(chart.querySelector("svg"));
    link.href = `data:${isData ? "text/csv" : "image/svg+xml"};charset=utf-8,${encodeURIComponent(text)}`;
  });

  // A slider swaps in the position that was worked out ahead.
  on("input", ".ulplab-slider > .ulplab-scripted", controls => {
    const slider = controls.parentElement, data = dataOf(slider), stage = slider.querySelector(":scope > .ulplab-stage");
    data.positions[data.start] ||= stage.innerHTML;
    let position = 0;
    const caption = [...controls.querySelectorAll("input, select")].map((input, i) => {
      const value = data.values[i][input.value];
      position = position * data.values[i].length + Number(input.value);
      input.parentElement.querySelector("output")?.replaceChildren(value);
      return `${input.parentElement.firstChild.textContent}= ${value}`;
    });
    slider.querySelector(":scope > .ulplab-still").textContent = caption.join(", ");
    stage.style.minHeight = stage.offsetHeight + "px"; // or the page would jump
    stage.innerHTML = data.positions[position];
  });

  // A heading sorts its table. Numbers come before text, whichever way it goes.
  on("click", ".ulplab-sortable th", heading => {
    const body = heading.closest("table").tBodies[0], ascending = heading.ariaSort != "ascending";
    const text = row => row.cells[heading.cellIndex]?.textContent ?? "";
    const number = row => /^0x/i.test(text(row)) || /^[0-9A-F]{16}$/.test(text(row)) ? NaN : parseFloat(text(row).replace("−", "-"));
    const order = (a, b) => (number(a) - number(b) || text(a).localeCompare(text(b), "en", {numeric: true})) * (ascending ? 1 : -1);
    body.append(...[...body.rows].sort((a, b) => isNaN(number(a)) - isNaN(number(b)) || order(a, b)));
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
  });

  // What is folded away is printed too.
  addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("details.ulplab-fold:not([open])")];
    folded.forEach(details => details.open = true);
    addEventListener("afterprint", () => folded.forEach(details => details.open = false), {once: true});
  });
})();
