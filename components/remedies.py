"""The words on the buttons that mend a plan of regressors."""

from components import text
from lagscope.regressors.plan import Remedy


def label(remedy: Remedy) -> str:
    return text.markdown(remedy.label)
