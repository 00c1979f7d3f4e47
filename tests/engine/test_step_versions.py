from tests.engine.step_versions import fixed_project, measure, needing_a_version, recorded


def test_a_step_that_makes_other_rows_has_another_version(tmp_path, models, server):
    """Or else the rows that users have stored would count as up to date."""
    measured = measure(fixed_project(tmp_path, server))
    assert needing_a_version(measured) == []
    assert measured == recorded(), "Record them: python -m tests.engine.step_versions"
