// What only the browser can do for a tab: remember its analysis, follow other tabs, and hold early downloads.

const OPEN = "lagscope-open-analysis";
// An edit that has started no run by then was no change: the same value, or one that the field refused.
const EDIT_MS = 3000;
const POLL_MS = 30;
const REST_MS = 250;

export default function ({ data, setStateValue, setTriggerValue }) {
  const tab = (window.lagscopeTab ??= start());
  tab.refresh = () => setTriggerValue("refresh", true);
  if (data.run === tab.run) return;
  Object.assign(tab, { run: data.run, editedAt: -Infinity });

  const shown = sessionStorage.getItem(OPEN) ?? "";
  const isNewSession = data.session !== tab.session;
  tab.session = data.session;
  if (data.asks || (isNewSession && shown && shown !== data.id)) {
    if (isNewSession) setStateValue("shown", { session: data.session, id: shown });
    return;
  }
  // Until the page is drawn anew, its old controls would act on an analysis that they do not show.
  document.body.classList.toggle("lagscope-switching", shown !== data.id);
  sessionStorage.setItem(OPEN, data.id);
  if (data.version !== tab.version) tab.channel.postMessage((tab.version = data.version));
}

function start() {
  const tab = { channel: new BroadcastChannel("lagscope") };
  followOtherTabs(tab);
  refreshOnReconnection(tab);
  holdEarlyDownloads(tab);
  undoByKeyboard();
  return tab;
}

// A hidden tab catches up when it is shown, and until then takes no time from the one in use.
// It waits for rest: a request sent during a run carries the widgets' old values, which would count as edits.
function followOtherTabs(tab) {
  let [latest, timer, wasAtRest] = [0, null, false];
  const app = document.querySelector(".stApp");
  const catchUp = () => {
    clearTimeout(timer);
    if (latest <= (tab.version ?? 0) || document.hidden) return (wasAtRest = false);
    const isAtRest = app.dataset.testScriptState === "notRunning";
    if (wasAtRest && isAtRest) return (wasAtRest = false), tab.refresh();
    [wasAtRest, timer] = [isAtRest, setTimeout(catchUp, REST_MS)];
  };
  const anew = () => ((wasAtRest = false), catchUp());
  tab.channel.onmessage = ({ data: version }) => {
    if (version > latest) (latest = version), anew();
  };
  document.addEventListener("visibilitychange", anew);
  for (const type of ["click", "keydown"]) addEventListener(type, anew, true);
}

// Streamlit keeps the old page after a restart of the server, and the next click on it would be lost.
function refreshOnReconnection(tab) {
  const app = document.querySelector(".stApp");
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && tab.refresh()).observe(app, {
    attributeFilter: ["data-test-connection-state"],
  });
}

// A click that ends an edit reaches the old button first. It is passed on to the one drawn after the edit.
function holdEarlyDownloads(tab) {
  const noteEdit = (fields) => (event) => {
    if (event.target.closest?.(fields) && !event.target.closest(".stForm")) tab.editedAt = performance.now();
  };
  for (const type of ["input", "change"]) addEventListener(type, noteEdit("input, textarea"), true);
  for (const type of ["pointerup", "keydown"]) addEventListener(type, noteEdit(".stSlider, .stNumberInput button"), true);

  const isOutdated = (button) => performance.now() - tab.editedAt < EDIT_MS || button.closest("[data-stale=true]");
  const hold = (event) => {
    const button = event.target.closest?.(".stDownloadButton button");
    if (!button || !isOutdated(button)) return;
    event.stopPropagation();
    clearInterval(tab.held);
    const label = button.textContent;
    tab.held = setInterval(() => {
      const now = [...document.querySelectorAll(".stDownloadButton button")].find((each) => each.textContent === label);
      if (now && isOutdated(now)) return;
      clearInterval(tab.held);
      now?.click();
    }, POLL_MS);
  };
  addEventListener("click", hold, true);
}

function undoByKeyboard() {
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    const isTyping = event.target.matches?.("textarea, input:not([type=range], [type=checkbox], [type=radio])");
    if (!(event.ctrlKey || event.metaKey) || event.altKey || isTyping || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    document.querySelector(`.st-key-${key === "z" && !event.shiftKey ? "undo" : "redo"} button`)?.click();
  });
}
