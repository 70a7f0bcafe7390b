// Draws with Plotly.react, which updates a chart in place: no blank frame, and the zoom stays.

// Streamlit's own files are relative to the address that was loaded, so this holds under any prefix.
const loadedAt = performance.getEntriesByType("navigation")[0].name;

export default async function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const plot = (parentElement.plot ??= parentElement.appendChild(document.createElement("div")));
  plot.style.height = "100%";
  const turn = (plot.turn = {});
  // Even a finished import yields, and Streamlit would render once more before the chart.
  if (!window.Plotly) await import(new URL("PLOTLY_FILE", loadedAt));
  if (!data?.length) return;
  const figure = JSON.parse(new TextDecoder().decode(data));
  const isNew = !plot.figure;
  const isBehind = document.querySelector(".sliders")?.isAheadOf(figure.turn);
  if (plot.turn !== turn || (isBehind && !isNew)) return;
  // Streamlit's tabs search their content for a focusable element on every run; this ends the search early.
  plot.tabIndex = 0;
  const frame = plot.closest(".stElementContainer");

  // The sliders call these two during a drag.
  plot.zoom = () => {
    const zoomed = Object.entries(plot.layout).filter(([name, axis]) => /^xaxis/.test(name) && !axis.autorange);
    return Object.fromEntries(zoomed.map(([name, axis]) => [name, axis.range]));
  };
  plot.draw = async ({ data, layout, narrower }) => {
    const style = getComputedStyle(plot);
    const [color, bgcolor] = ["text", "background"].map((part) => style.getPropertyValue(`--st-${part}-color`));
    const content = JSON.stringify([color, figure.revision, data, layout]);
    plot.figure = { ...figure, data, layout, narrower };
    const theme = { font: { color, family: style.fontFamily, size: 12 } };
    if (layout.hovermode?.endsWith("unified")) theme.hoverlabel = { bgcolor, namelength: -1 };
    Object.assign(layout.template.layout, theme);
    if (plot.drawn === content) return;
    plot.drawn = content;
    await drawFitted(plot, frame);
    plot.dispatchEvent(new Event("chartdrawn", { bubbles: true }));
  };
  await plot.draw(figure);
  const measures = [...plot.querySelectorAll(".infolayer [class^=y][class$=title]")].map((title) => title.textContent);
  if (plot.role !== "application") Object.assign(plot, { role: "figure", ariaLabel: ["Chart", ...measures].join(", ") });
  if (!isNew) return;

  new ResizeObserver(() => {
    const [width, height] = [frame.offsetWidth, frame.offsetHeight];
    const isOff = Math.abs(width - plot._fullLayout.width) > 1 || height !== plot._fullLayout.height;
    if (width && isOff) requestAnimationFrame(() => drawFitted(plot, frame));
  }).observe(frame);
  offerKeys(plot);
  plot.on("plotly_click", ({ points: [{ x, y, curveNumber, customdata }] }) => {
    if (plot.figure.clickable) setTriggerValue("click", { x, y, trace: curveNumber, custom: customdata ?? null });
  });
  plot.on("plotly_relayout", (change) => {
    if (!plot.figure.thinned || change.autosize) return;
    setStateValue("view", { revision: plot.figure.revision, ranges: plot.zoom() });
  });
}
