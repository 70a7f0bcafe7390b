// Native range inputs. While one is held, live.py answers its positions; letting go tells Streamlit.
// Each input is a turn. The page says which turn it was drawn for, and what is older than the hand waits.

const ADDRESS = new URL("LIVE_PATH", performance.getEntriesByType("navigation")[0].name.replace(/^http/, "ws"));
// A fit is given this long before a newer position takes its place, and this long before the page takes it over.
const OVERTAKE_MS = 250;
const COMMIT_MS = 700;
const [body, AHEAD] = [document.body.classList, "lagscope-ahead"];

export default function ({ data, parentElement, setStateValue }) {
  const panel = (parentElement.panel ??= start(parentElement.appendChild(make("div", { className: "sliders" }))));
  panel.receive(data, setStateValue);
  return panel.stop;
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function start(panel) {
  // `moves` were let go and are not yet on the page; `held` is the one under the hand.
  let page, tell, socket, held, overtake, commitTimer;
  let [turn, asked, drawn, moves, isWaiting, isKeyDown] = [0, 0, 0, [], false, false];
  const [cells, note, listening] = [new Map(), make("p", { className: "note" }), new AbortController()];
  // The charts one step from the position last asked about.
  const nearby = new Map();
  const plot = () => document.querySelector(`.st-key-${page.chart} .js-plotly-plot`);
  const pending = () => [...moves, ...(held && held.value !== held.from ? [held] : [])];
  const setWaiting = (value) => panel.classList.toggle("waiting", (isWaiting = value));

  panel.isAheadOf = (pageTurn) => pageTurn < turn;
  panel.stop = () => {
    listening.abort();
    socket?.close();
    [commitTimer, overtake].forEach(clearTimeout);
    commitTimer = null;
    body.remove(AHEAD);
    delete document.body.dataset.seasons;
  };
  panel.receive = (data, setStateValue) => {
    const isNews = JSON.stringify(data) !== JSON.stringify(page);
    [page, tell] = [data, setStateValue];
    moves = moves.filter((move) => move.turn > page.turn);
    if (!isNews || held || page.turn < turn) return;
    drawn = turn = page.turn;
    build();
    ask(false, body.contains(AHEAD));
    body.remove(AHEAD);
  };

  function ask(draws, wasAhead) {
    if (listening.signal.aborted) return;
    if (!socket || socket.readyState > WebSocket.OPEN) {
      socket = new WebSocket(ADDRESS);
      socket.onmessage = ({ data }) => hear(JSON.parse(data));
      // Without an answer the sliders still work, on release.
      socket.onclose = () => (setWaiting(false), commitTimer && commit());
    }
    const question = { ...page.question, turn, draws, zoom: plot()?.zoom?.() };
    const send = () => socket.send(JSON.stringify({ ...question, moves: pending().map((m) => [m.name, m.value]) }));
    if (socket.readyState === WebSocket.OPEN) send();
    else socket.onopen = send;
    clearTimeout(overtake);
    [asked, overtake] = [turn, null];
    nearby.clear();
    setWaiting(draws);
    // A slider's own bars hold wherever it goes.
    for (const [name, cell] of cells) if (name !== (held ?? moves.at(-1))?.name && (draws || !wasAhead)) cell.classList.add("outdated");
  }

  function hear(answer) {
    // The chart is painted before anything else is done, and the rest keeps its order.
    if (!answer.layout) requestAnimationFrame(() => setTimeout(answer.bars ? showBars : showWords, 0, answer));
    else if (answer.after) answer.turn === turn && nearby.set(String(answer.after), answer);
    else if (answer.turn > drawn) plot()?.draw(answer);
  }

  function showWords(answer) {
    if (answer.turn <= drawn) return;
    for (const [key, html] of Object.entries(answer.readouts)) document.querySelector(`.st-key-${key} .readout`)?.show(html);
    if (answer.turn !== asked) return;
    if (asked < turn) return ask(true);
    for (const [name, standing] of Object.entries(answer.standings)) cells.get(name)?.stand(standing);
    setWaiting(false);
    if (commitTimer && !held) commit();
  }

  function move(name, value, from) {
    if (held?.name !== name) release();
    const ready = nearby.get(`${name},${value}`);
    nearby.clear();
    held = { from, ...held, name, value, turn: ++turn };
    body.add(AHEAD);
    cells.get(name).stand({ value, auto: false });
    if (isWaiting) overtake ??= setTimeout(ask, OVERTAKE_MS, true);
    else ask(true);
    // At once, since a browser holds back any answer until it has painted the thumb.
    if (ready) plot()?.draw(ready);
  }

  function release() {
    if (!held) return;
    [moves, held] = [pending(), null];
    clearTimeout(commitTimer);
    commitTimer = setTimeout(commit, isWaiting || asked < turn ? COMMIT_MS : 0);
  }

  function commit() {
    clearTimeout(commitTimer);
    commitTimer = null;
    // A slider taken up meanwhile brings these moves along when it is let go.
    if (!held) tell("hand", { turn, moves: moves.map((m) => [m.turn, m.name, m.value]) });
  }

  const settle = () => (release(), commitTimer && commit());
  const on = (type, action) => addEventListener(type, action, { capture: true, signal: listening.signal });
  for (const type of ["pointerup", "touchend", "touchcancel"]) on(type, () => setTimeout(release));
  // A finger that lands on a slider and then scrolls the page has not chosen anything.
  on("pointercancel", () => held && move(held.name, held.from));
  on("keyup", () => ((isKeyDown = false), release()));
  // Whatever is done next, such as Undo or a change of page, comes after the move.
  on("pointerdown", ({ target }) => ((isKeyDown = false), panel.contains(target) || settle()));
  on("keydown", (event) => ((isKeyDown = true), (panel.contains(event.target) && !event.ctrlKey && !event.metaKey) || settle()));
  on("blur", ({ target }) => target === window && settle());

  function build() {
    for (const [name, cell] of cells) if (!page.sliders[name]) cell.remove(), cell.heading?.remove(), cells.delete(name);
    for (const [name, slider] of Object.entries(page.sliders)) {
      if (!cells.has(name)) {
        cells.set(name, makeCell(name, slider));
        if (slider.season && slider.letter === "P") panel.append((cells.get(name).heading = makeHeading(slider.season + 1)));
        panel.append(cells.get(name));
      }
      cells.get(name).stand(slider);
    }
    document.body.dataset.seasons = Object.values(page.sliders).at(-1).season + 1;
    note.textContent = page.note;
    if (note !== panel.lastChild) panel.append(note);
  }

  function makeHeading(number) {
    const onclick = () => (move(`m${number}`, 1), settle());
    const remove = make("button", { onclick, ariaLabel: `Remove season ${number}` }, "Remove");
    return make("div", { className: "season" }, `Season ${number}`, remove);
  }

  function makeCell(name, { letter, help }) {
    const [range, words, bars] = [make("input", { type: "range", min: 0 }), make("small"), make("div", { className: "bars" })];
    const shown = letter === "m" ? make("input", { type: "number", min: 1, max: page.longest, required: true }) : make("b");
    const top = make("div", { className: "top" }, make("b", {}, `${letter} =`), shown, make("small", { className: "auto" }, "auto"));
    const cell = make("div", { className: `slider slider-${letter} st-key-order_${name}`, title: help }, top, bars, range, words);
    const now = {};
    cell.stand = (standing) => {
      const before = String(now.stops);
      const { value, stops, likely } = Object.assign(now, standing);
      if (!stops.includes(value)) now.stops = [...stops, value].sort((a, b) => a - b);
      if (before !== String(now.stops)) bars.replaceChildren(...now.stops.map(() => make("i")));
      for (const [place, stop] of now.stops.entries()) {
        bars.children[place].classList.toggle("here", stop === value);
        if (likely) Object.assign(bars.children[place], { title: `m = ${stop}` }).dataset.likely = likely.includes(stop) ? stop : "";
      }
      Object.assign(range, { max: now.stops.length - 1, value: now.stops.indexOf(value), disabled: now.disabled });
      Object.assign(range, { ariaLabel: `${letter} ${now.words}`, ariaValueNow: value, ariaValueText: String(value) });
      Object.assign(range, { ariaValueMin: now.stops[0], ariaValueMax: now.stops.at(-1) });
      if (!likely) shown.textContent = value;
      else if (shown.given !== value || !shown.matches(":focus")) Object.assign(shown, { value, given: value, ariaLabel: `Type the ${now.words}` });
      words.textContent = now.words;
      cell.classList.toggle("untouched", now.auto);
      cell.style.setProperty("--stops", now.stops.length);
    };
    cell.showBars = (found = {}) => {
      if (now.likely) return;
      for (const [stop, bar] of [...bars.children].entries()) {
        const { size = 0, kind = "", title = "" } = found[stop] ?? {};
        Object.assign(bar, { title }).style.setProperty("--size", size);
        bar.dataset.kind = kind;
      }
      range.ariaDescription = Object.values(found).find((bar) => bar.kind === "best")?.title ?? "";
    };
    range.oninput = () => move(name, now.stops[range.value], now.value);
    // A held key changes the value at each repeat.
    range.onchange = () => isKeyDown || release();
    range.onblur = release;
    shown.onchange = () => shown.reportValidity() && (move(name, shown.valueAsNumber, now.value), release());
    bars.onclick = ({ target }) => {
      if (target !== bars && !now.disabled) move(name, now.stops[[...bars.children].indexOf(target)], now.value), release();
    };
    return cell;
  }

  function showBars({ bars, turn: answered }) {
    if (answered !== turn) return;
    for (const [name, cell] of cells) cell.showBars(bars[name]), cell.classList.remove("outdated");
  }

  return panel;
}
