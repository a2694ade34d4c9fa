// reading returns what a point stands for, as Chart.WriteCSV does: for x and for y, one value or name, or two ends.
function reading(panel, series, i) {
  return ["x", "y"].map(axis => {
    const cover = series.covers?.[i]?.[axis];
    const [from, to] = cover ? [cover[0], cover[0] == cover[1] ? null : cover[1]] : [series[axis][i], series[axis + "2"]?.[i]];
    const name = panel[axis].names?.[Math.round(to == null ? from : (from + to) / 2)];
    return name == null || from == null ? [from, to] : [name];
  });
}

// A whole or a short number, such as a time, is shown in full.
const digits = v => typeof v != "number" || Number.isInteger(v) || Number(v.toPrecision(10)) == v ? v : Number(v.toPrecision(5));

function describe({panel, series, i}) {
  const [x, y] = reading(panel, series, i);
  const line = (axis, ends) => (axis.label ? axis.label.replace(" and simulated time", "") + ": " : "") +
    ([...new Set(ends.filter(v => v != null).map(digits))].join(" to ") || "none");
  const name = series.style == "cells" ? `${series.name}: ${series.labels?.[i] ?? digits(series.z[i]) ?? "none"}` : series.name;
  const isBar = series.style == "boxes" && y[0] === 0;
  return [panel.title, name == panel.y.label ? "" : name, line(panel.x, x), line(panel.y, isBar ? [y[1] ?? 0] : y)].filter(Boolean).join("\n");
}

// plotted lists the series that a picture shows, each with the place of its points on the screen.
function plotted(picture) {
  const chart = picture.parentElement, box = picture.getBoundingClientRect();
  const isShown = series => !chart.querySelector(`.ulplab-key[data-series="${series.entry}"][aria-pressed=false]`);
  return JSON.parse(picture.dataset.areas).flatMap(([left, top, right, bottom, x0, x1, y0, y1, nudge], p) => {
    const panel = dataOf(chart)?.[p];
    const frame = {left: box.left + box.width * left, right: box.left + box.width * right, top: box.top + box.height * top, bottom: box.top + box.height * bottom};
    const share = (axis, v, lo, hi) => v == null ? NaN : ((axis.log ? Math.log10(v) : v) - lo) / (hi - lo);
    return (panel?.series ?? []).filter(series => series.x.length > 0 && isShown(series)).map(series => ({
      panel, series, frame,
      toX: v => frame.left + (frame.right - frame.left) * share(panel.x, v, x0, x1) + (series.nudge * nudge * box.width || 0),
      toY: v => frame.bottom + (frame.top - frame.bottom) * share(panel.y, v, y0, y1),
    }));
  });
}

const within = (v, a, b) => Number.isFinite(b) ? Math.min(Math.max(v, Math.min(a, b)), Math.max(a, b)) : a;

function nearest(picture, pointer) {
  let best = null;
  for (const {panel, series, frame, toX, toY} of plotted(picture)) {
    const inside = (x, y, slack) => x > frame.left - slack && x < frame.right + slack && y > frame.top - slack && y < frame.bottom + slack;
    if (!inside(pointer.x, pointer.y, 12)) continue;
    const behind = series.style == "band" ? 12 : 0; // so that a line within it can be pointed at
    series.x.forEach((_, i) => {
      const x = within(pointer.x, toX(series.x[i]), toX(series.x2?.[i]));
      const y = within(pointer.y, toY(series.y[i]), toY(series.y2?.[i]));
      const distance = Math.hypot(x - pointer.x, y - pointer.y) + behind;
      if (inside(x, y, 1) && !(best?.distance < distance)) best = {distance, x, y, panel, series, i};
    });
  }
  return best;
}

const [tip, dot] = ["ulplab-tip", "ulplab-dot"].map(className => Object.assign(document.createElement("div"), {className}));
tip.role = "tooltip";
const hideTip = () => { tip.remove(); dot.remove(); };

function showTip(text, x, y) {
  tip.textContent = text;
  (document.querySelector("body > main") ?? document.body).append(tip, dot);
  Object.assign(dot.style, {left: x + "px", top: y + "px"});
  Object.assign(tip.style, {left: 0, top: 0});
  Object.assign(tip.style, {
    left: Math.max(Math.min(x + 12, innerWidth - tip.offsetWidth - 20), 0) + "px",
    top: Math.max(Math.min(y - 10, innerHeight) - tip.offsetHeight, 0) + "px",
  });
}

const pictures = ".ulplab-chart > [data-areas]";
for (const type of ["mousemove", "pointerdown"]) addEventListener(type, event => {
  const picture = event.target.closest?.(pictures), found = picture && nearest(picture, {x: event.clientX, y: event.clientY});
  if (found) showTip(describe(found), found.x, found.y);
  else hideTip();
}, true);

// The keyboard has a cursor in each picture: a series, and a point of that.
function showCursor(picture) {
  const at = picture.ulplabCursor, current = at && plotted(picture)[at.series];
  if (!current) {
    const box = picture.getBoundingClientRect();
    showTip("← → read the values, ↑ ↓ change the series", box.left, box.bottom + 10);
    return dot.remove();
  }
  const {series, frame, toX, toY} = current;
  const middle = (from, to) => Number.isFinite(to) ? (from + to) / 2 : from;
  // A value that the axis has no place for, as 0 on a logarithmic one, is shown at its edge.
  const x = within(middle(toX(series.x[at.i]), toX(series.x2?.[at.i])) || frame.left, frame.left, frame.right);
  const y = within(middle(toY(series.y[at.i]), toY(series.y2?.[at.i])) || frame.bottom, frame.top, frame.bottom);
  showTip(describe({...current, i: at.i}), x, y);
}

function moved(cursor, all, key) {
  const turn = {ArrowDown: 1, ArrowUp: -1}[key];
  if (!all[cursor?.series]) return {series: 0, i: key == "End" ? all[0].series.x.length - 1 : 0};
  const xs = all[cursor.series].series.x;
  if (!turn) {
    const page = Math.ceil(xs.length / 10);
    const step = {ArrowRight: 1, ArrowLeft: -1, PageDown: page, PageUp: -page, End: xs.length, Home: -xs.length}[key];
    return {series: cursor.series, i: within(cursor.i + step, 0, xs.length - 1)};
  }
  const series = (cursor.series + turn + all.length) % all.length;
  const gaps = all[series].series.x.map(x => Math.abs(x - xs[cursor.i]));
  return {series, i: gaps.reduce((best, gap, i) => gap < gaps[best] ? i : best, 0)};
}

onKeys(pictures, movingKeys, (picture, key) => {
  const all = plotted(picture);
  if (all.length == 0) return;
  picture.ulplabCursor = moved(picture.ulplabCursor, all, key);
  showCursor(picture);
  say(tip.textContent.replaceAll("\n", ", "));
});
function followFocus() {
  const picture = document.activeElement;
  if (picture?.matches(pictures) && picture.matches(":focus-visible") && plotted(picture).length > 0) showCursor(picture);
  else hideTip();
}
on("focusin", pictures, (picture, event) => {
  if (event.target != picture || !picture.matches(":focus-visible")) return;
  followFocus();
  if (tip.isConnected) setTimeout(say, 0, "The left and right arrows read the values. Up and down change the series.");
});
on("focusout", pictures, hideTip);
on("keydown", "*", (_, event) => event.key == "Escape" && hideTip());
addEventListener("scroll", followFocus, true);

// An entry of the legend hides its series. A slider remembers that, by the series' name.
function setShown(key, isShown) {
  for (const group of key.closest(".ulplab-chart").querySelectorAll(`[data-series="${key.dataset.series}"]`)) {
    if (group.matches(".ulplab-key")) group.setAttribute("aria-pressed", isShown);
    else group.style.display = isShown ? "" : "none";
  }
}
const hiddenUnder = slider => slider.ulplabHidden ??= new Set();
function toggle(key) {
  const show = key.getAttribute("aria-pressed") == "false", slider = key.closest(".ulplab-slider");
  setShown(key, show);
  for (const picture of key.closest(".ulplab-chart").children) picture.ulplabCursor = null;
  if (slider) hiddenUnder(slider)[show ? "delete" : "add"](key.getAttribute("aria-label"));
}
on("click", ".ulplab-key", toggle);
onKeys(".ulplab-key", pressingKeys, toggle);

// Downloads. The CSV is that of Chart.WriteCSV.
function csvOf(panels) {
  const cell = value => {
    const text = /^[=+\-@\t\r]/.test(value) && isNaN(value) ? "'" + value : String(value ?? "");
    return /^\s|[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const rows = panels.flatMap(panel => panel.series.flatMap(series => series.x.map((_, i) => {
    const [[x, x2], [y, y2]] = reading(panel, series, i);
    return [series.name, panel.title, series.style, x, y, x2, y2, series.z?.[i]].map(cell).join(",") + "\n";
  })));
  return "series,panel,style,x,y,x2,y2,z\n" + rows.join("");
}
on("click", ".ulplab-chart a[download]", link => {
  const chart = link.closest(".ulplab-chart"), isData = link.download.endsWith(".csv");
  const text = isData ? csvOf(dataOf(chart)) : new XMLSerializer().serializeToString(chart.querySelector("svg"));
  link.href = `data:${isData ? "text/csv" : "image/svg+xml"};charset=utf-8,${encodeURIComponent(text)}`;
});
