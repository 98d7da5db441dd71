import numpy as np

from core.datasets.synthetic import sample_scan
from core.io.sources import find_sources
from core.opinion.series import choose_series
from tests.core.io.made_files import write_series


def test_the_contrast_t1_series_is_chosen(tmp_path):
    voxels = np.tile(sample_scan()[0].volume.voxels, (2, 1, 1))
    for number, name in enumerate(["Localizer", "AX T2", "AX T1 pre", "AX T1 +C", "AX FLAIR"], start=1):
        tags = {"SeriesInstanceUID": f"1.2.{number}", "SeriesNumber": number, "SeriesDescription": name}
        write_series(tmp_path / str(number), voxels, PixelSpacing=(1, 1), **tags)
    sources = find_sources(tmp_path).sources
    assert sources[choose_series(sources)].header.description == "AX T1 +C"
