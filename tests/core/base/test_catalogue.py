import subprocess
import sys
from pathlib import Path

LISTING = """
import sys
from core.features.catalogue import FEATURE_SETS
from core.learning.catalogue import CLASSIFIERS, SELECTORS
from core.views.catalogue import VIEWS
print(sum(len(list(each)) for each in (FEATURE_SETS, CLASSIFIERS, SELECTORS, VIEWS)))
print(*{"numba", "scipy", "skimage", "sklearn", "pywt", "onnxruntime", "matplotlib"} & set(sys.modules))
"""


def test_listing_the_declarations_imports_nothing_heavy():
    root = Path(__file__).parents[3]
    count, *heavy = subprocess.check_output([sys.executable, "-c", LISTING], cwd=root, text=True).split()
    assert int(count) > 30
    assert heavy == []
