"""What the user has chosen about the model."""

from dataclasses import dataclass, replace

from lagscope.model.spec import Lags, Spec, lags_of
from lagscope.series.transforms import Transform

POLYNOMIALS = {"p": "ar", "q": "ma", "P": "seasonal_ar", "Q": "seasonal_ma"}


@dataclass(frozen=True)
class Choices:
    """The fields of a `Spec`. None is an untouched setting, which follows its suggestion."""

    transform: Transform | None = None
    m: int | None = None
    D: int | None = None
    d: int | None = None
    ar: Lags | None = None
    ma: Lags | None = None
    seasonal_ar: Lags | None = None
    seasonal_ma: Lags | None = None
    constant: bool | None = None

    @classmethod
    def of(cls, spec: Spec) -> "Choices":
        """Every setting fixed at the value it has in `spec`."""
        return cls(spec.transform, spec.m, spec.D, spec.d, *spec.polynomials, spec.constant)

    @property
    def polynomials(self) -> tuple[Lags | None, ...]:
        return self.ar, self.ma, self.seasonal_ar, self.seasonal_ma

    def with_orders(self, **orders: int) -> "Choices":
        """These choices with some of p, d, q, P, D, Q and m set."""
        fields = {
            POLYNOMIALS.get(name, name): lags_of(order) if name in POLYNOMIALS else order
            for name, order in orders.items()
        }
        return replace(self, **fields)  # type: ignore[arg-type]
