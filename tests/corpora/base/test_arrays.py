import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corpora.base.arrays import distinct_rows, positions_in


@given(st.sets(st.integers(0, 255)), st.lists(st.integers(-600, 600)))
def test_values_are_found_in_a_narrower_type(known, wanted):
    known = sorted(known)
    found = positions_in(np.array(known, np.uint8), np.array(wanted, np.int64))
    assert found.tolist() == [known.index(each) if each in known else -1 for each in wanted]


@given(st.lists(st.tuples(*[st.integers(-1, 1)] * 3)))
def test_each_distinct_row_has_its_first_place_and_its_count(rows):
    firsts, counts = distinct_rows(np.array(rows, np.int64).reshape(-1, 3))
    assert firsts.tolist() == [rows.index(row) for row in sorted(set(rows))]
    assert counts.tolist() == [rows.count(row) for row in sorted(set(rows))]
