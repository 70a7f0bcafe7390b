import pytest

from lagscope.cli import main


@pytest.mark.parametrize(
    ("arguments", "words"), [(["absent.csv"], "not a file"), (["--port", "70000"], "not a port")]
)
def test_a_bad_argument_ends_with_its_cause(arguments, words, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    assert stopped.value.code == 2
    assert words in capsys.readouterr().err
