from gui.learn.chart import Chart
from gui.theme import LIGHT


def test_a_change_of_theme_keeps_the_axis_true_and_the_legend_legible(window, qtbot):
    chart = Chart("Place", "Weight")
    qtbot.addWidget(chart)
    chart.plot([0, 1], [-0.5, 0.5], name="Filter")
    chart.show()
    qtbot.waitUntil(lambda: chart.getAxis("left").range[0] < 0)
    window.light.set(True)
    assert chart.getAxis("left").autoSIPrefixScale == 1
    [(_, name)] = chart.key.items
    assert LIGHT.text in name.item.toHtml()
