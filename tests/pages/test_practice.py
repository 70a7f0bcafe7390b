from lagscope.identify import practice
from lagscope.identify.choices import Choices
from lagscope.model.simulate import Process


def submit(app):
    app.session_state["practice"] = True
    next(button for button in app.button if button.label == "Simulate").click().run()


def test_a_chosen_process_is_simulated_and_a_bad_one_costs_nothing(open_page):
    app = open_page("data")
    work = app.session_state["workspace"]
    app.session_state["practice"], app.session_state["practice_kind"] = True, "Chosen"
    app.run().text_input("practice_ar").set_value("1.2")
    submit(app)
    assert "not stationary" in app.get("form")[-1].error[0].value
    assert work.analysis.source.name == "airline.csv"
    app.text_input("practice_ar").set_value("0.5, 0.2")
    app.number_input("practice_seed").set_value(4)
    submit(app)
    assert work.analysis.source == practice.chosen_source(Process(ar=(0.5, 0.2), m=12), 300, 4)
    assert "reveal" not in [button.key for button in app.button]


def test_the_reveal_judges_the_users_model(open_page):
    source, truth = practice.hidden_source("stationary", 300, 1), practice.hidden_process("stationary", 1)
    for spec, judgement in (
        (truth.spec, "You found it"),
        (truth.spec.without_arma(), "The true orders do better"),
        (truth.spec.with_orders(d=1), "cannot be compared"),
    ):
        app = open_page("stationarity", source, choices=Choices.of(spec))
        app.button("reveal").click().run()
        assert any(judgement in element.value for element in app.markdown)
