"""The errors that Lagscope raises. Each message is a sentence with the cause and the remedy."""


class LagscopeError(ValueError):
    """Input that Lagscope cannot use."""


class DataError(LagscopeError):
    """A file, series or regressor that cannot be used as it is."""


class ModelError(LagscopeError):
    """A model that is not valid, or that the data cannot support."""


class Cancelled(Exception):
    """The caller stopped the work through its monitor."""
