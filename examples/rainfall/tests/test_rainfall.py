import numpy as np
import pandas as pd
import pytest
import rainfall


def test_missing_readings_are_left_out():
    assert len(rainfall.readings) == 10


def test_summary():
    """Each station has its mean and its maximum"""
    expected = pd.DataFrame(
        {"mean": [53.125, 86.0, 48.0], "max": [70.0, 112.5, 58.5]},
        index=pd.Index(["Harbour", "Hilltop", "Orchard"], name="station"),
    )
    pd.testing.assert_frame_equal(rainfall.summary, expected)


def test_millimetres_become_inches():
    inches = rainfall.in_inches(pd.Series([0.0, 25.4, 100.0]))
    np.testing.assert_allclose(inches, [0.0, 1.0, 3.937], atol=0.001)


def test_the_chart_shows_the_means():
    heights = [bar.get_height() for bar in rainfall.chart.patches]
    assert heights == pytest.approx([53.125, 86.0, 48.0])


def test_the_chart_has_a_title():
    assert rainfall.chart.get_title(), "Give the chart a title."
