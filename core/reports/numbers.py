"""How scores read, wherever they show."""

from core.evaluation.scores import Estimate

_NOT_SHARES = ("kappa", "auc")


def metric_text(metric: str, value: float | None) -> str:
    if value is None:
        return "n/a"
    return f"{value:.3f}" if metric in _NOT_SHARES else f"{value:.1%}"


def interval_text(metric: str, estimate: Estimate) -> str:
    if estimate.value is None:
        return ""
    return f"{metric_text(metric, estimate.low)} to {metric_text(metric, estimate.high)}"


def p_text(p_value: float | None) -> str:
    return "best" if p_value is None else "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
