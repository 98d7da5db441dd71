"""The names of the lesion-context features: `family_Zone_Statistic`, or `family_Name` outside the zones."""

from functools import cache

ZONES = {
    "Core": "core",
    "Body": "body",
    "Rim": "inner rim",
    "Edge": "just outside",
    "Near": "near surroundings",
    "Far": "far surroundings",
}
FAMILIES = {
    "intensity": "brightness",
    "gradient": "edges",
    "laplacian": "fine detail",
    "lbp": "local binary patterns",
    "shape": "size and shape",
    "place": "place in the head",
    "closehog": "HOG of the lesion",
    "widehog": "HOG of its surroundings",
    "slicehog": "HOG of the slice",
}
PERCENTILES = (5, 25, 50, 75, 95)
LBP_RADII = (1, 3)
UNIFORM_CODES = 10
SHAPE = ("Size", "Elongation", "Compactness", "Thickness", "Lopsidedness", "Roughness")
PLACE = (
    "Down",
    "Across",
    "FromCentre",
    "LeastDepth",
    "MeanDepth",
    "GreatestDepth",
    "HeadAspect",
    "HeadSymmetry",
    "MirrorOverlap",
    "AirNearby",
)
HOG_VALUES = {"closehog": 324, "widehog": 324, "slicehog": 720}


@cache
def lesion_columns() -> tuple[str, ...]:
    statistics = [*(f"P{percent}" for percent in PERCENTILES), "Spread"]
    return (
        *(
            f"{family}_{zone}_{statistic}"
            for family in ("intensity", "gradient", "laplacian")
            for zone in ZONES
            for statistic in statistics
        ),
        *(
            f"lbp_{zone}_R{radius}U{code}"
            for radius in LBP_RADII
            for zone in ZONES
            for code in range(UNIFORM_CODES)
        ),
        *(f"shape_{name}" for name in SHAPE),
        *(f"place_{name}" for name in PLACE),
        *(f"{family}_{index:03}" for family, count in HOG_VALUES.items() for index in range(count)),
    )
