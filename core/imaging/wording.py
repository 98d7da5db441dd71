"""Areas and volumes in words."""


def area_text(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}²"


def volume_text(cubic_mm: float) -> str:
    if cubic_mm < 100:
        return f"{cubic_mm:.1f} mm³"
    return f"{cubic_mm / 1000:,.{2 if cubic_mm < 10_000 else 1}f} mL"
