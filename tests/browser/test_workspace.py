import pytest
from playwright.sync_api import expect

MOVED = "log SARIMA(2,1,1)(0,1,1)[12]"


@pytest.fixture
def moved(tab, airline_csv):
    """A cold deep link, an upload there, and a model that is not the suggested one."""
    tab.open("model").load(airline_csv).slide(p=2, q=1, P=0, Q=1)
    expect(tab.sidebar).to_contain_text(MOVED)
    return tab


def test_settings_survive_page_switches_and_a_reload(moved):
    assert moved.go("Stationarity").order("d") == 1
    assert moved.go("Data").go("Model").order("p") == 2
    moved.page.reload()
    assert moved.settle().order("p") == 2
    expect(moved.sidebar).to_contain_text(MOVED)


def test_a_dropped_connection_keeps_the_workspace(new_tab, airline_csv):
    tab = new_tab()
    tab.page.add_init_script("""window.WebSocket = class extends WebSocket {
        constructor(...given) { super(...given); if (/stream$/.test(this.url)) window.socket = this } }""")
    tab.open("model").load(airline_csv).slide(p=2)
    tab.page.evaluate("window.dropped = socket; socket.close()")
    tab.page.wait_for_function("socket !== dropped && socket.readyState === WebSocket.OPEN")
    expect(tab.slider("p")).to_be_enabled()
    expect(tab.settle().slide(p=3).sidebar).to_contain_text("SARIMA(3,")


def test_a_copied_address_gives_another_browser_nothing(moved, new_tab):
    other = new_tab()
    other.page.goto(moved.page.url)
    expect(other.settle().sidebar).to_contain_text("No data yet")
    expect(other.click("Sunspots").sidebar).not_to_contain_text("passengers")
    moved.page.reload()
    expect(moved.settle().sidebar).to_contain_text(MOVED)


def test_quick_moves_of_different_sliders_all_count(moved):
    moved.page.evaluate("""async () => {
        for (const name of 'pqPpqQpq') {
            const slider = document.querySelector(`.st-key-order_${name} input`);
            slider.focus();
            slider.stepUp();
            for (const type of ['input', 'change']) slider.dispatchEvent(new Event(type));
            await new Promise(requestAnimationFrame);
        }
    }""")
    expect(moved.sidebar).to_contain_text("SARIMA(5,1,4)(1,1,2)")


def test_a_burst_of_key_presses_leaves_the_page_alive(moved):
    for key in ["ArrowRight"] * 11 + ["ArrowLeft"] * 11:
        moved.slider("q").press(key)
        moved.page.wait_for_timeout(60)
    expect(moved.settle().slide(p=3, q=1).sidebar).to_contain_text("SARIMA(3,1,1)")
    expect(moved.page.get_by_text("Connection error")).to_have_count(0)
    # The race is rare, and needs a message that refers to one in the browser's cache.
    assert moved.references == 0


def test_a_project_is_saved_and_opened_in_another_browser(moved, new_tab, tmp_path):
    figure = moved.plot().evaluate("plot => JSON.stringify(plot.data)")
    with moved.click("Project").page.expect_download() as download:
        moved.page.get_by_role("button", name="Save the project").click()
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)

    other = new_tab().open("model").click("Project").upload(path, within="open_project")
    expect(other.sidebar).to_contain_text(MOVED)
    assert other.settle().plot().evaluate("plot => JSON.stringify(plot.data)") == figure

    path.write_bytes(path.read_bytes()[:-50])
    other.click("Project").upload(path, within="open_project")
    expect(other.main).to_contain_text("passengers.lagscope is damaged")
    expect(other.sidebar).to_contain_text(MOVED)
