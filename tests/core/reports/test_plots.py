from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from core.base.errors import UserError
from core.evaluation.run import Fit
from core.reports.feature_plots import feature_plots
from core.reports.plot import Look, plot_bytes, plot_pixels, save_plot
from core.reports.score_plots import confusion_plot, score_plots
from core.reports.scored import ScoredRun


@pytest.fixture(scope="module")
def scored(run):
    return ScoredRun.of(run)


def axes_of(plots, name):
    figure = Figure()
    next(plot for plot in plots if plot.name == name).draw(figure, Look())
    return figure.axes[0]


def test_the_matrix_has_the_truth_in_its_rows(scored):
    axes = axes_of(score_plots(scored, "image"), "confusion-by-image")
    drawn = {text.get_position()[::-1]: int(text.get_text().split()[0]) for text in axes.texts}
    run = scored.run
    assert drawn == {(t, p): np.sum((run.truth == t) & (run.predicted == p)) for t, p in np.ndindex(3, 3)}
    assert (axes.get_ylabel(), axes.get_xlabel()) == ("Truth", "Predicted")


def test_each_roc_curve_encloses_its_stated_area(scored):
    axes = axes_of(score_plots(scored, "image"), "roc-by-image")
    for line, name in zip(axes.lines[1:], scored.run.classes, strict=True):
        area = np.trapezoid(line.get_ydata(), line.get_xdata())
        assert area == pytest.approx(scored.scores["image"].by_class[name]["auc"].value)


def test_many_selected_features_are_counted_by_rate(run):
    fits = Fit(list(range(100)), {}), Fit(list(range(70, 120)), {})
    axes = axes_of(feature_plots(replace(run, fits=fits)), "selection")
    assert [(round(bar.get_center()[0], 6), bar.get_height()) for bar in axes.patches] == [
        (0.5, 90),
        (1.0, 30),
    ]


def test_one_constant_feature_still_draws(run):
    flat = replace(run, columns=("only",), values=np.ones((36, 1)), fits=(Fit([0], {}),))
    for plot in feature_plots(flat):
        assert plot_pixels(plot, Look(), 400, 300, 96).shape == (300, 400, 4)


def test_a_drawing_is_the_same_every_time(scored):
    assert plot_bytes(confusion_plot(scored, "group"), "svg") == plot_bytes(
        confusion_plot(scored, "group"), "svg"
    )


def test_another_format_is_refused(scored, tmp_path):
    with pytest.raises(UserError, match=r"plot\.bmp"):
        save_plot(tmp_path / "plot.bmp", confusion_plot(scored, "image"))
