// Draws `plot.figure` in the arrangement that arrangement.py made for the frame's width.

async function drawFitted(plot, frame) {
  const [figure, width] = [plot.figure, frame.offsetWidth || undefined];
  const changes = figure.narrower.findLast(({ below }) => width < below)?.layout ?? {};
  frame.style.minHeight = changes.height ? `${changes.height}px` : "";
  const height = frame.offsetHeight || figure.layout.height;
  // Plotly writes the zoom into the layout that it is given.
  const layout = structuredClone({ ...figure.layout, ...changes, width, height, uirevision: figure.revision });
  const before = plot._fullLayout?._size.t;
  await Plotly.react(plot, { data: figure.data, layout, config: { ...figure.config, responsive: false } });
  // A legend that gained or lost a line is placed by the old margin until it is drawn again.
  if (before && plot._fullLayout.showlegend && plot._fullLayout._size.t !== before) await Plotly.redraw(plot);
}
